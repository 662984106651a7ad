#include "rows.h"
#include <stdlib.h>
#include <string.h>

char **rows_new(const char *const *texts, int count) {
    char **rows = malloc((count + 1) * sizeof *rows);
    if (!rows)
        return NULL;
    int i;
    for (i = 0; i < count; i++)
        if (!*texts[i] || !(rows[i] = strdup(texts[i])))
            goto undo;
    rows[count] = NULL;
    return rows;
undo:
    while (--i >= 0)
        free(rows[i]);
    free(rows);
    return NULL;
}

void rows_free(char **rows) {
    for (char **row = rows; *row; row++)
        free(*row);
    free(rows);
}
