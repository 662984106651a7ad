#include "records.h"
#include <string.h>

int record_fetch(const char *source, char **record) {
    if (!*source)
        return -1;
    *record = strdup(source);
    return *record ? 0 : -1;
}
