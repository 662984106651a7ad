/* A field whose fall to zero releases its object is a reference count. */
#include <stdlib.h>

struct shared {
    int holders;
    int value;
};

struct shared *make(void) {
    struct shared *s = calloc(1, sizeof *s);
    if (!s)
        abort();
    s->holders = 1;
    return s;
}

void hold(struct shared *s) { s->holders++; }

void let_go(struct shared *s) {
    if (--s->holders == 0)
        free(s);
}

int reads_after_the_last_reference(void) {
    struct shared *s = make();
    let_go(s);
    return s->value; //~ use-after-free
}

int reads_under_a_second_reference(void) {
    struct shared *s = make();
    hold(s);
    let_go(s);
    int value = s->value;
    let_go(s);
    return value;
}

void holds_once_too_often(void) {
    struct shared *s = make();
    hold(s);
    let_go(s);
} //~ leak
