/* No function both fills and destroys a route: only the field's uses show that it owns. */
#pragma once

struct stop {
    struct stop *next;
    char *name;
    char *platform;
};

struct route {
    struct stop *first;
    int length;
};

struct route *route_create(void);
int route_add_stop(struct route *r, const char *name, const char *platform);
void route_drop_first(struct route *r);
void route_destroy(struct route *r);
