#include "machine.h"
#include <stdlib.h>

struct object *object_new(struct machine *m) {
    struct object *o = m->resize(NULL, sizeof *o);
    if (!o)
        abort();
    *o = (struct object){m->all, 0, NULL};
    m->all = o;
    return o;
}

void collect(struct machine *m) {
    for (struct object *o = m->root; o && !o->marked; o = o->field)
        o->marked = 1;
    for (struct object **at = &m->all; *at;) {
        struct object *o = *at;
        if (o->marked) {
            o->marked = 0;
            at = &o->next;
        } else {
            *at = o->next;
            m->resize(o, 0);
        }
    }
}
