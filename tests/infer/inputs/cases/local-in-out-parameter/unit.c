#include "unit.h"
#include <stdio.h>

int unit_label(int unit, const char **label) {
#ifdef FIXED
    static char spare[16];
#else
    char spare[16];
#endif
    switch (unit) {
    case 0:
        *label = "metre";
        return 0;
    case 1:
        *label = "second";
        return 0;
    default:
        snprintf(spare, sizeof spare, "unit %d", unit);
        *label = spare;
        return 1;
    }
}
