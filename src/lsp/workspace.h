/* The documents that the editor has open, and positions as it counts them. */
#ifndef TENURE_LSP_WORKSPACE_H
#define TENURE_LSP_WORKSPACE_H

#include <tenure/annotations.h>

#include "lsp/wire.h"
#include "report/sources.h"

typedef enum { ENCODING_UTF16, ENCODING_UTF8, ENCODING_UTF32 } Encoding;

typedef struct {
    char *uri;  /* as the editor spells it */
    char *path; /* without symbolic links */
    json_int_t version;
    GBytes *text;        /* a NUL follows it */
    GBytes *last_good;   /* the text of the last findings; NULL before there are any */
    GArray *lines_today; /* while it is held: see lsp/line_map.h */
    bool is_published;   /* the editor has the findings of this version */
} Document;

typedef struct {
    GHashTable *documents; /* path -> Document */
    Encoding encoding;
    bool takes_versioned_edits;
    size_t error_count; /* of the last check */
    bool is_partial;    /* that check was only of the edited documents */
} Workspace;

Workspace workspace_new(void);
void workspace_clear(Workspace *workspace);

/* Chooses from what the client offers, and returns the name. */
const char *workspace_choose_encoding(Workspace *workspace, const json_t *offered);

/* The path of a `file:` URI, without symbolic links; else NULL. */
char *tn_own uri_path(const char *uri);

/* NULL unless it is open. */
Document *workspace_find(const Workspace *workspace, const char *uri);
Document *workspace_find_file(const Workspace *workspace, const char *file);

/* NULL for a document that is no file. */
Document *workspace_open(Workspace *workspace, const char *uri);

/* Since the last check. The document may be NULL. */
bool document_is_edited(const Document *document);

/* For one that does not parse: `last_good` is checked in its place. */
void document_hold(Document *document);

static inline bool document_is_held(const Document *document) {
    return document->lines_today;
}

bool document_is_saved(const Document *document);

/* An overlay of the texts to check that differ from those on disk. */
GHashTable *workspace_texts(const Workspace *workspace);

json_t *workspace_uri(const Workspace *workspace, const char *file);

/* In a held document, lines follow the edits that were made since. */
json_t *workspace_position(const Workspace *workspace, Sources *sources, Location where);
json_t *workspace_range(const Workspace *workspace, Sources *sources, Location where);

/* From the editor's position to a line and a byte of it. */
Location workspace_location(const Workspace *workspace, Sources *sources, const char *file,
                            const json_t *position);

#endif
