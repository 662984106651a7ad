#include "term.h"

int total_length(int n) {
    term t = term_pick(n);
    if (term_kind(t) == TERM_INVALID)
        return -1;
    if (term_kind(t) == TERM_NUMBER)
        return t.number;
    term longer = term_append(term_copy(t));
    for (int i = 0; i < term_length(term_copy(t)); i++)
        longer = term_append(longer);
    return term_length(longer) + term_length(t);
}
