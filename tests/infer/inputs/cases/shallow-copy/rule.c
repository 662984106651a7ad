#include "rule.h"
#include <stdlib.h>
#include <string.h>

struct rule *rule_new(const char *pattern, const char *action) {
    struct rule *r = calloc(1, sizeof *r);
    if (!r)
        abort();
    r->pattern = strdup(pattern);
    r->action = strdup(action);
    if (!r->pattern || !r->action)
        abort();
    return r;
}

struct rule *rule_clone(const struct rule *from) {
    struct rule *r = malloc(sizeof *r);
    if (!r)
        abort();
    *r = *from;
    r->pattern = strdup(from->pattern);
#ifdef FIXED
    r->action = strdup(from->action);
#endif
    return r;
}

void rule_free(struct rule *r) {
    free(r->pattern);
    free(r->action);
    free(r);
}
