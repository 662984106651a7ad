/* Setters that the program calls once, but that its users may call again. */
#include <stdlib.h>
#include <string.h>

struct loader { char *route, *depot, *cargo; };
void *(*allocate_hook)(size_t);

static char *hooked_strdup(const char *text) {
    char *copy = allocate_hook(strlen(text) + 1);
    return copy ? strcpy(copy, text) : NULL;
}

/* `load` is the module's prefix here, and does not say that the record is new. */
void loader_set_route(struct loader *loader, const char *route) {
    loader->route = strdup(route); //~ leak
}

void loader_set_depot(struct loader *loader, const char *depot) {
    if (loader->depot)
        loader->depot[0] = 0;
    loader->depot = hooked_strdup(depot); //~ leak
}

void loader_follow(struct loader *loader, const struct loader *leader) {
    if (loader->cargo)
        loader->cargo[0] = 0;
    loader->cargo = strdup(leader->cargo); //~ leak
}

void loader_send(struct loader *loader) {
    loader_set_route(loader, "north");
}

void loader_clear(struct loader *loader) {
    free(loader->route);
    free(loader->depot);
    free(loader->cargo);
}
