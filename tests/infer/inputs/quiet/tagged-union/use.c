#include "datum.h"
#include <stdlib.h>

long number_or_zero(const char *text) {
    struct datum *d = datum_parse(text);
    if (d->tag == NUMBER) {
        long n = d->number;
        free(d);
        return n;
    }
    datum_free(d);
    return 0;
}
