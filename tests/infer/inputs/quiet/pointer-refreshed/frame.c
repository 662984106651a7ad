#include "buffer.h"
#include <stdlib.h>

int frame_text(const char *text) {
    struct buffer b = {0};
    buffer_put(&b, 0);
    size_t header = b.cursor - b.start - 1;
    for (; *text; text++)
        buffer_put(&b, *text);
    char *length = b.start + header;
    *length = b.cursor - length;
    int result = *length;
    if (buffer_reserve(&b, 64) < 0)
        result = *length;
    free(b.start);
    return result;
}
