#include "unit.h"
#include <stdio.h>

int print_unit(int unit) {
    const char *label;
    unit_label(unit, &label);
    return putchar(label[0]) < 0 ? puts("") : 0;
}
