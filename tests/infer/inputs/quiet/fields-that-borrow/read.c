#include "book.h"
#include <stdlib.h>

int read_book(int chapters) {
    struct book *b = calloc(1, sizeof *b);
    if (!b)
        return -1;
    for (int i = 0; i < chapters; i++)
        book_add(b, "One: more");
    struct cursor *c = malloc(sizeof *c);
    int n = 0;
    if (c)
        for (c->at = b->first; c->at; c->at = c->at->next)
            n++;
    free(c);
    book_free(b);
    return n;
}
