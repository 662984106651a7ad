#include "reader.h"
#include <stdio.h>
#include <string.h>

struct reader *reader_for_number(int number) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", number);
    struct reader *r = reader_over(digits);
#ifdef FIXED
    if (r)
        r->at = strcpy(r->own, digits);
#endif
    return r;
}
