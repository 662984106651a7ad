/* Optional owners fill the paths that are kept apart, so a join loses `rope`, which leaks. */
#include <stdlib.h>

int asks(int question);

void pack(int leaves) {
    char *rope = malloc(1), *cord = malloc(1);
    char *hat = malloc(1), *map = malloc(1), *cup = malloc(1), *pen = malloc(1);
    if (leaves & 1) free(hat);
    if (leaves & 2) free(map);
    if (leaves & 4) free(cup);
    if (leaves & 8) free(pen);
    char *line = asks(1) ? rope : cord;
    if (!(leaves & 1)) free(hat);
    if (!(leaves & 2)) free(map);
    if (!(leaves & 4)) free(cup);
    if (!(leaves & 8)) free(pen);
    if (line) line[0] = 0;
    free(cord);
}
