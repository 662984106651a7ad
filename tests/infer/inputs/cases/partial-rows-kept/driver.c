#include "grid.h"

int main(void) {
    const char *lines[] = {"1", "2", "x"};
    struct grid g;
    grid_parse(&g, lines, 3);
    return 0;
}
