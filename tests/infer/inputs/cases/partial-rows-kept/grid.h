/* When one row is bad, the rows before it are lost with the array. */
#pragma once

struct grid {
    int **rows;
    int height;
};

int *row_parse(const char *text);
int grid_parse(struct grid *g, const char *const *lines, int height);
