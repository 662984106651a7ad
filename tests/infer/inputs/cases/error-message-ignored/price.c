#define _GNU_SOURCE
#include "price.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

bool price_parse(const char *text, long *cents, char **complaint) {
    char *end;
    *cents = strtol(text, &end, 10);
    if (*end == 0)
        return true;
    if (asprintf(complaint, "not a price: %s", text) < 0)
        *complaint = NULL;
    return false;
}
