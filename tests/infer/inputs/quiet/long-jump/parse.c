#include "guard.h"
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static int first_digit(const char *text) {
    char *copy = strdup(text);
    if (!copy)
        give_up();
    if (!*copy) {
        free(copy);
        give_up();
    }
    char c = *copy;
    free(copy);
    return checked_digit(c);
}

int guarded_parse(const char *text) {
    struct guard g = {.outer = active_guard};
    char *volatile held = NULL;
    active_guard = &g;
    if (setjmp(g.landing)) {
        free(held);
        active_guard = g.outer;
        return -1;
    }
    held = strdup(text);
    int digit = first_digit(text);
    free(held);
    active_guard = g.outer;
    return digit;
}
