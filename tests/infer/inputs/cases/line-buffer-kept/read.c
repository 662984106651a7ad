#include "lines.h"
#include <stdio.h>
#include <unistd.h>

int next_line(FILE *in, char **line, size_t *capacity) {
    ssize_t n = getline(line, capacity, in);
    if (n > 0 && (*line)[n - 1] == '\n')
        (*line)[--n] = 0;
    return n >= 0;
}
