#include <stdlib.h>

struct step {
    struct step *next;
};

int is_on_heap(const struct step *step);

void climb(void) {
    struct step ground = {NULL}, *top = &ground;
    for (struct step *next; top && is_on_heap(top); top = next) {
        next = top->next;
        free(top);
    }
}
