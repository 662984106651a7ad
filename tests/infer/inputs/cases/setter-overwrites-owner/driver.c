#include "profile.h"

int main(void) {
    struct profile *p = profile_new();
    profile_set_avatar(p, "cat.png");
    profile_free(p);
    return 0;
}
