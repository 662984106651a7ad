/* What the programs that are patched have in common. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct item {
    char *name;
    int size;
};

static inline char *copy(const char *text) {
    char *made = strdup(text);
    if (!made)
        abort();
    return made;
}

static inline struct item *item_new(const char *name) {
    struct item *item = malloc(sizeof *item);
    if (item) {
        item->name = copy(name);
        item->size = 0;
    }
    return item;
}

static inline void item_free(struct item *item) {
    free(item->name);
    free(item);
}
