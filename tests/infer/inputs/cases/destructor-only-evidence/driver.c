#include "route.h"

int main(void) {
    struct route *r = route_create();
    route_add_stop(r, "Mill", "2");
    route_add_stop(r, "Quay", "1");
    route_drop_first(r);
    route_destroy(r);
    return 0;
}
