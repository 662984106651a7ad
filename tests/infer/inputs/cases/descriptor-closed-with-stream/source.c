#include "source.h"
#include <fcntl.h>

int source_open(const char *path) {
    return open(path, O_RDONLY);
}
