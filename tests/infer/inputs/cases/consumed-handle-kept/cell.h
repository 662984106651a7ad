/* Every operation consumes its handles; one error return forgets the second. */
#pragma once

struct shared {
    int count;
    char text[];
};

typedef struct {
    unsigned char kind;

    union {
        struct shared *shared;
        double number;
    } as;
} cell;

enum { CELL_ERROR, CELL_NUMBER, CELL_TEXT };

cell cell_text(const char *text);
cell cell_number(double number);
cell cell_error(void);
int cell_kind(cell c);
cell cell_copy(cell c);
void cell_free(cell c);
int cell_length(cell c);
cell cell_repeat(cell text, cell times);
