#include "name.h"
#include <stdio.h>

char *shorten(char *into, size_t size, const char *name) {
    snprintf(into, size, "%s", name);
    return into;
}
