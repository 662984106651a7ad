/* Words to insert into one file, as its new text or as a unified diff. No byte is removed. */
#ifndef TENURE_ANNOTATE_PATCH_H
#define TENURE_ANNOTATE_PATCH_H

#include <glib.h>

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

/* The file with the annotations, and with the lines that define them. */
GString *patch_apply(const Patch *patch);

/* What the checker would see of it, with every line where it was. */
GBytes *patch_try(const Patch *patch);

void patch_print(const Patch *patch, const char *name, GString *out);

#endif
