/* `list_append` asks nothing of the system, so its limit is as good as running out of memory. */
#include <stdlib.h>
#include <string.h>

struct list { int count, at[100]; };

static int list_append(struct list *list, int item) {
    if (list->count == 100)
        return -1;
    list->at[list->count++] = item;
    return 0;
}

int enrol(struct list *list, const char *name) {
    char *copy = strdup(name);
    if (!copy)
        return -1;
    if (list_append(list, copy[0]) < 0)
        return -1;
    free(copy);
    return 0;
}
