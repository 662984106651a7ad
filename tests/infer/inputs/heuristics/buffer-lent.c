/* `scale_read` has no source, but no record, result or callback to keep the buffer in either. */
#include <stdlib.h>

int scale_read(unsigned char *readings, int count);

int weigh(int count) {
    unsigned char *readings = malloc(count);
    if (!readings)
        return -1;
    return scale_read(readings, count);
}
