#include "context.h"

static struct context *innermost;

void context_push(struct context *c) {
    c->outer = innermost;
    c->depth = innermost ? innermost->depth + 1 : 1;
    innermost = c;
}

void context_pop(void) {
    innermost = innermost->outer;
}

int context_depth(void) {
    return innermost ? innermost->depth : 0;
}
