#include "name.h"

int width_of_name(const char *name, int narrow) {
#ifdef FIXED
    char brief[8];
#endif
    if (narrow) {
#ifndef FIXED
        char brief[8];
#endif
        name = shorten(brief, sizeof brief, name);
    }
    int width = 0;
    while (name[width])
        width++;
    return width;
}
