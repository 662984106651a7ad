#include "guard.h"
#include <setjmp.h>

struct guard *active_guard;

void give_up(void) {
    longjmp(active_guard->landing, 1);
}

int checked_digit(char c) {
    if (c < '0' || c > '9')
        give_up();
    return c - '0';
}
