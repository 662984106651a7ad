/* A summary only guesses at the length of a list. No replay inlines a variadic function. */
#include <stdlib.h>

struct bead { struct bead *next; };

static struct bead *bead_new(void) {
    struct bead *bead = calloc(1, sizeof *bead);
    if (!bead)
        abort();
    return bead;
}

static struct bead *thread(int count, ...) {
    struct bead *first = bead_new();
    if (count > 1)
        first->next = bead_new();
    return first;
}

void try_one(int at_most_one) { free(thread(at_most_one, "red")); }
