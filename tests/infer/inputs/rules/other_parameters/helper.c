#include <string.h>

int look_up(char **entry, char **copy) {
    *copy = strdup("x");
    return entry != NULL;
}
