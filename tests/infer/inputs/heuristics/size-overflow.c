/* No memory would hold so many. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int weigh(const char *name, size_t count, size_t size) {
    char *copy = strdup(name);
    if (!copy)
        return -1;
    if (count > SIZE_MAX / size)
        return -1;
    free(copy);
    return 0;
}
