/* The files that sources with the same flags include, as far as that shows without preprocessing.
 */
#ifndef TENURE_PROJECT_INCLUDES_HEADERS_H
#define TENURE_PROJECT_INCLUDES_HEADERS_H

#include <tenure/annotations.h>

#include "project/includes/directives.h"

/* A source, a header of the project, or a name that leads out of the project. */
typedef struct Header {
    const char *path; /* as clang spells it; NULL outside the project */
    const char *folder;
    const char *text;
    size_t size;
    const GArray *leading; /* of Directive */
    const GArray *named;   /* of Include */
    GArray *includes;      /* see headers_included */
    bool is_standard;      /* C or POSIX lets it be included in any order with the others */
    unsigned users, visit; /* for the caller's own marks */
} Header;

typedef struct {
    Header *header;
    bool is_beside;     /* the includer's own folder has it */
    const char *probes; /* the places that were tried, as a list of inputs */
    size_t probes_size;
} Found;

/* Files that have been read, each once however many sets of flags lead to it. */
typedef struct HeaderTexts HeaderTexts;

HeaderTexts *tn_own header_texts_new(void);
void header_texts_free(HeaderTexts *tn_own texts);

typedef struct Headers Headers;

/* `texts` must outlive it. */
Headers *tn_own headers_new(HeaderTexts *texts, char **flags);

/* A file that cannot be read seems empty. */
Header *headers_read(Headers *headers, const char *path);

/* `name` is as in a Directive. */
const Found *headers_find(Headers *headers, const Header *includer, const char *name);

typedef struct {
    Header *header;
    bool is_conditional;
} Included;

/* Of Included: all that the file may include. */
const GArray *headers_included(Headers *headers, Header *includer);

void headers_free(Headers *tn_own headers);

#endif
