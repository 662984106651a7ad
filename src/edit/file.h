/* The edits of one file, for the parts of src/edit. */
#ifndef TENURE_EDIT_FILE_H
#define TENURE_EDIT_FILE_H

#include "edit/edits.h"

typedef struct {
    size_t start, end;
    char *text;
} Replacement;

typedef struct {
    GPtrArray *paths; /* without symbolic links; several when it has hard links */
    char *text;       /* as it was read */
    size_t size;
    GArray *replacements; /* in order */
} EditedFile;

/* The files that have edits, ordered by path. */
GPtrArray *edited_files(const Edits *edits);

/* What becomes of the bytes from `start` up to `end`, given their `count` replacements. */
GString *edited_range(const EditedFile *file, size_t start, size_t end,
                      const Replacement *replacements, size_t count);

GString *edited_text(const EditedFile *file);

#endif
