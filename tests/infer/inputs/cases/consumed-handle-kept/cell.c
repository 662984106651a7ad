#include "cell.h"
#include <stdlib.h>
#include <string.h>

cell cell_text(const char *text) {
    struct shared *s = malloc(sizeof *s + strlen(text) + 1);
    if (!s)
        abort();
    s->count = 1;
    strcpy(s->text, text);
    return (cell){CELL_TEXT, {.shared = s}};
}

cell cell_number(double number) {
    return (cell){CELL_NUMBER, {.number = number}};
}

cell cell_error(void) {
    return (cell){CELL_ERROR, {0}};
}

int cell_kind(cell c) {
    return c.kind;
}

cell cell_copy(cell c) {
    if (cell_kind(c) == CELL_TEXT)
        c.as.shared->count++;
    return c;
}

void cell_free(cell c) {
    if (cell_kind(c) == CELL_TEXT && --c.as.shared->count == 0)
        free(c.as.shared);
}

int cell_length(cell c) {
    int length = cell_kind(c) == CELL_TEXT ? strlen(c.as.shared->text) : 0;
    cell_free(c);
    return length;
}
