#include "grid.h"
#include <stdlib.h>

int grid_parse(struct grid *g, const char *const *lines, int height) {
    int **rows = calloc(height, sizeof *rows);
    if (!rows)
        return -1;
    for (int i = 0; i < height; i++) {
        rows[i] = row_parse(lines[i]);
        if (!rows[i]) {
#ifdef FIXED
            while (i-- > 0)
                free(rows[i]);
#endif
            free(rows);
            return -1;
        }
    }
    g->rows = rows;
    g->height = height;
    return 0;
}
