#include "lines.h"
#include <stdio.h>
#include <stdlib.h>

int count_lines(const char *path) {
    FILE *in = fopen(path, "r");
    if (!in)
        return -1;
    char *line = NULL;
    size_t capacity = 0;
    int n = 0;
    while (next_line(in, &line, &capacity))
        n += line[0] != '#';
#ifdef FIXED
    free(line);
#endif
    fclose(in);
    return n;
}
