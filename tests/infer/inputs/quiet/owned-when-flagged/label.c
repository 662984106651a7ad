#include "label.h"
#include <stdlib.h>
#include <string.h>

void label_borrow(struct label *l, const char *text) {
    if (l->flags & LABEL_OWNS)
        free(l->text);
    l->text = (char *)text;
    l->flags &= ~LABEL_OWNS;
}

void label_copy(struct label *l, const char *text) {
    label_borrow(l, NULL);
    l->text = strdup(text);
    l->flags |= LABEL_OWNS;
}

struct label *label_make(struct label *place) {
    struct label *l = place ? place : malloc(sizeof *l);
    if (l)
        *l = (struct label){NULL, place ? 0 : LABEL_ON_HEAP};
    return l;
}

void label_end(struct label *l) {
    label_borrow(l, NULL);
    if (l->flags & LABEL_ON_HEAP)
        free(l);
}
