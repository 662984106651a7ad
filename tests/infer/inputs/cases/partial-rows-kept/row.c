#include "grid.h"
#include <ctype.h>
#include <stdlib.h>

int *row_parse(const char *text) {
    if (!isdigit((unsigned char)*text))
        return NULL;
    int *row = malloc(sizeof *row);
    if (!row)
        abort();
    *row = atoi(text);
    return row;
}
