/* The count says that no element is left, by arithmetic that is not followed. */
#include <stdlib.h>
#include <string.h>

struct rack { char **labels; int count; };

void recount(struct rack *rack);

int stock(struct rack *rack, const char *const *names, int wanted) {
    char **labels = calloc(wanted, sizeof *labels);
    if (!labels)
        return -1;
    for (int i = 0; i < wanted; i++)
        labels[i] = strdup(names[i]);
    rack->count = wanted;
    recount(rack);
    if (rack->count == 0) {
        free(labels);
        return 0;
    }
    rack->labels = labels;
    return 1;
}
