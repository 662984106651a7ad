#include "document.h"
#include <stdlib.h>
#include <string.h>

struct document {
    char *title;
    int pages;
};

struct document *document_open(const char *title) {
    struct document *d = calloc(1, sizeof *d);
    if (!d || !(d->title = strdup(title)))
        abort();
    return d;
}

const char *document_title(const struct document *d) {
    return d->title ? d->title : "untitled";
}

void document_close(struct document *d) {
    free(d->title);
    free(d);
}
