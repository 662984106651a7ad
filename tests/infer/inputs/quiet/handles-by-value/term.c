#include "term.h"
#include <stdlib.h>

term term_list(int length) {
    struct box *b = malloc(sizeof *b);
    if (!b)
        abort();
    *b = (struct box){1, length};
    return (term){TERM_LIST, b, 0};
}

term term_number(int n) {
    return (term){n < 0 ? TERM_INVALID : TERM_NUMBER, NULL, n};
}

int term_kind(term t) {
    return t.kind;
}

term term_copy(term t) {
    if (t.kind == TERM_LIST)
        t.box->count++;
    return t;
}

void term_free(term t) {
    if (t.kind == TERM_LIST && --t.box->count == 0)
        free(t.box);
}

int term_length(term t) {
    int n = t.kind == TERM_LIST ? t.box->length : 0;
    term_free(t);
    return n;
}

term term_append(term t) {
    if (t.box->count == 1) {
        t.box->length++;
        return t;
    }
    return term_list(term_length(t) + 1);
}

term term_pick(int n) {
    return n > 5 ? term_list(n) : term_number(n);
}
