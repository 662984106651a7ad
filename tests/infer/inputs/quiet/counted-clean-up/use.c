#include "rows.h"
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void copy_rows(const char *const *texts, int count) {
    char **rows = rows_new(texts, count);
    if (rows)
        rows_free(rows);
}

int open_three(const char *path) {
    int fds[3], opened = 0;
    while (opened < 3 && (fds[opened] = open(path, O_RDONLY)) >= 0)
        opened++;
    for (int i = 0; i < opened; i++)
        close(fds[i]);
    return opened;
}

void fill_six(void) {
    char *slots[6];
    for (int i = 0; i < 6; i++)
        slots[i] = malloc(1);
    for (int i = 5; i >= 0; i--)
        free(slots[i]);
}
