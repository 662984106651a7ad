#include "reader.h"
#include <stdlib.h>

struct reader *reader_over(const char *text) {
    struct reader *r = calloc(1, sizeof *r);
    if (r)
        r->at = text;
    return r;
}

int reader_next(struct reader *r) {
    return *r->at ? *r->at++ : -1;
}
