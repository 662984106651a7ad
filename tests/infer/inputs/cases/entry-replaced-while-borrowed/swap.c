#include "settings.h"
#include <stdio.h>

void swap_setting(struct settings *s, const char *value) {
    const char *before = pager_get(s);
#ifdef FIXED
    if (before)
        printf("was %s.\n", before);
#endif
    pager_set(s, value);
#ifndef FIXED
    if (before)
        printf("was %s.\n", before);
#endif
}
