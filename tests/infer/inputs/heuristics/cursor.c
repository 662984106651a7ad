/* A window's place in a text moves on to the next line, which stays in the text. */
#include <stdlib.h>

struct line {
    struct line *next, *previous;
};

struct window {
    struct line *at;
};

void insert_line(struct window *window) {
    struct line *line = calloc(1, sizeof *line);
    if (!line)
        return;
    line->next = window->at;
    window->at->previous = line;
    window->at = line;
}

void delete_all(struct window *window) {
    for (struct line *line = window->at, *next; line; line = next) {
        next = line->next;
        free(line);
    }
    window->at = NULL;
}

void move_down(struct window *window) {
    window->at = window->at->next;
}
