#include "profile.h"
#include <stdlib.h>
#include <string.h>

struct profile *profile_new(void) {
    struct profile *p = calloc(1, sizeof *p);
    if (!p)
        abort();
    p->avatar = strdup("default.png");
    return p;
}

void profile_free(struct profile *p) {
    free(p->nick);
    free(p->avatar);
    free(p);
}
