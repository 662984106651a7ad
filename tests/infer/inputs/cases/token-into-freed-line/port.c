#include "address.h"
#include <stdlib.h>

int port_of(const char *address) {
    char *copy = trimmed_copy(address);
    if (!copy)
        return -1;
    const char *digits = after_colon(copy);
#ifndef FIXED
    free(copy);
#endif
    int port = digits ? digits[0] - '0' : 80;
#ifdef FIXED
    free(copy);
#endif
    return port;
}
