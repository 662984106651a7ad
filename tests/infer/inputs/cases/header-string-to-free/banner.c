#include "counted.h"
#include <stdlib.h>

size_t banner_width(const char *text) {
    char *s = counted_new(text);
    if (!s)
        return 0;
    size_t width = counted_length(s) + 4;
#ifdef FIXED
    counted_free(s);
#else
    free(s);
#endif
    return width;
}
