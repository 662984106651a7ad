#include "bag.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void show(void *item) {
    puts(item);
}

static void leave(void *item) {
    (void)item;
}

void fill_bags(void) {
    char *name = strdup("owned");
    if (!name)
        return;
    struct bag *owning = bag_new(free), *viewing = bag_new(NULL), *fixed = bag_new(leave);
    bag_add(owning, name);
    bag_add(viewing, name);
    bag_add(fixed, "literal");
    bag_each(viewing, show);
    bag_free(viewing);
    bag_free(fixed);
    puts(name);
    bag_free(owning);
}
