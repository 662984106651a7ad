#include "archive.h"
#include <errno.h>

int index_check(const unsigned char *index, int entries) {
    return entries > 0 && index[0] == 0 ? 0 : -EINVAL;
}

int path_check(const char *path) {
    return *path == '/' ? 0 : -EINVAL;
}
