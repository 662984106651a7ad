/* Paths lose the old name in `notify`, but another function shows that it needs a release. */
#include <stdlib.h>
#include <string.h>

struct pet { char *name; };

void notify(struct pet *pet);

void pet_rename(struct pet *pet, const char *name) {
    free(pet->name);
    pet->name = strdup(name);
}

void pet_adopt(struct pet *pet, const char *name) {
    notify(pet);
    pet->name = strdup(name);
}
