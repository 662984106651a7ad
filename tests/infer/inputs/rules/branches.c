/* Only a path whose conditions agree with each other can hold a fault. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void tests_another_bit(unsigned flags) {
    char *name = NULL;
    if (flags & 2)
        name = strdup("x");
    if (flags & 4)
        free(name);
} //~ leak

void tests_the_same_bit(unsigned flags) {
    char *name = NULL;
    if (flags & 2)
        name = strdup("x");
    if ((flags & 2) != 0)
        free(name);
}

int returns_past_the_clean_up(int n) {
    char *name = strdup("x");
    if (n < 0)
        goto done;
    if (n == 0)
        return 0; //~ leak
    n++;
done:
    free(name);
    return n;
}

void releases_on_each_turn(int n) {
    char *name = strdup("x");
    do
        free(name); //~ double-free
    while (n-- > 0);
}

void renews_on_each_turn(int n) {
    for (int i = 0; i < n; i++) {
        char *name = strdup("x");
        free(name);
    }
}
