#include "context.h"
#include <stdlib.h>

struct context *current_context;

static void *list_get(struct context *c, size_t size) {
    struct block *b = malloc(sizeof *b + size);
    if (!b)
        abort();
    b->next = c->blocks;
    b->back = &c->blocks;
    if (b->next)
        b->next->back = &b->next;
    c->blocks = b;
    return b + 1;
}

static void list_put(void *p) {
    struct block *b = (struct block *)p - 1;
    *b->back = b->next;
    if (b->next)
        b->next->back = b->back;
    free(b);
}
static const struct methods list_methods = {list_get, list_put};

void *context_get(size_t size) {
    return current_context->methods->get(current_context, size);
}

void context_put(void *p) {
    current_context->methods->put(p);
}

void in_context(void (*work)(int), int argument) {
    struct context c = {&list_methods, NULL}, *outer = current_context;
    current_context = &c;
    work(argument);
    while (c.blocks)
        context_put(c.blocks + 1);
    current_context = outer;
}
