#include "settings.h"
#include <stdlib.h>
#include <string.h>

const char *pager_get(struct settings *s) {
    return s->pager ? s->pager->value : NULL;
}

void pager_set(struct settings *s, const char *value) {
    if (!s->pager) {
        s->pager = calloc(1, sizeof *s->pager);
        if (!s->pager)
            abort();
    }
    char *copy = strdup(value);
    free(s->pager->value);
    s->pager->value = copy;
}
