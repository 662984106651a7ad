#include "text.h"
#include <stdio.h>

int quote_field(const char *field) {
    struct text out = TEXT_INIT;
    text_add(&out, '"');
    for (; *field; field++) {
        if (*field == '\n') {
#ifdef FIXED
            text_release(&out);
#endif
            return -1;
        }
        text_add(&out, *field);
    }
    text_add(&out, '"');
    puts(out.bytes);
    text_release(&out);
    return 0;
}
