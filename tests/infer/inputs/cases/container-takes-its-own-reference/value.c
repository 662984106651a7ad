#include "value.h"
#include <stdlib.h>

struct value *value_number(long number) {
    struct value *v = calloc(1, sizeof *v);
    if (!v)
        return NULL;
    v->count = 1;
    v->number = number;
    return v;
}

void value_delete(struct value *v) {
    value_release(v->member);
    free(v);
}

int value_set_new(struct value *v, struct value *member) {
    if (!member)
        return -1;
    value_release(v->member);
    v->member = member;
    return 0;
}

int value_set(struct value *v, struct value *member) {
    return value_set_new(v, value_retain(member));
}
