/* Words to insert into one file. No byte is removed. */
#ifndef TENURE_ANNOTATE_PATCH_H
#define TENURE_ANNOTATE_PATCH_H

#include "edit/edits.h"

typedef struct {
    const char *at; /* in the file's text */
    const char *word;
} Insertion;

typedef struct {
    const char *file;
    const char *text;
    size_t length;
    GArray *insertions; /* in order */
} Patch;

/* Adds the marks, and the lines that define them. False when the file has changed meanwhile. */
bool patch_apply(const Patch *patch, Edits *edits);

/* Adds what the checker would see of them, which leaves every line where it was. */
bool patch_try(const Patch *patch, Edits *edits);

#endif
