#include "profile.h"
#include <stdlib.h>
#include <string.h>

int profile_set_nick(struct profile *p, const char *nick) {
    char *copy = strdup(nick);
    if (!copy)
        return -1;
    free(p->nick);
    p->nick = copy;
    return 0;
}

int profile_set_avatar(struct profile *p, const char *path) {
    char *copy = strdup(path);
    if (!copy)
        return -1;
#ifdef FIXED
    free(p->avatar);
#endif
    p->avatar = copy;
    return 0;
}
