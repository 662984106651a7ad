/* Blocks belong to the current context; releasing one early is allowed and never required. */
#pragma once
#include <stddef.h>

struct block {
    struct block *next, **back;
};
struct context;

struct methods {
    void *(*get)(struct context *, size_t);
    void (*put)(void *);
};

struct context {
    const struct methods *methods;
    struct block *blocks;
};
extern struct context *current_context;

void *context_get(size_t size);
void context_put(void *p);
void in_context(void (*work)(int), int argument);
void plan_query(int n);
