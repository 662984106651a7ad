#include "book.h"
#include <stdlib.h>
#include <string.h>

struct chapter *book_add(struct book *b, const char *title) {
    struct chapter *c = calloc(1, sizeof *c);
    if (!c || !(c->title = strdup(title)))
        abort();
    c->subtitle = strchr(c->title, ':');
    c->book = b;
    if (b->last)
        b->last->next = c;
    else
        b->first = c;
    b->last = c;
    return b->bookmark = c;
}

void book_free(struct book *b) {
    while (b->first) {
        struct chapter *c = b->first;
        b->first = c->next;
        free(c->title);
        free(c);
    }
    free(b);
}
