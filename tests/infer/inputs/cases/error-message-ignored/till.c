#include "price.h"
#include <stdlib.h>

long price_or_zero(const char *text) {
    long cents;
    char *complaint;
    if (!price_parse(text, &cents, &complaint)) {
#ifdef FIXED
        free(complaint);
#endif
        return 0;
    }
    return cents;
}
