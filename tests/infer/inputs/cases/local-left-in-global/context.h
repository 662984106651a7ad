/* An early return leaves a global chain pointing at the frame. */
#pragma once

struct context {
    struct context *outer;
    int depth;
};

void context_push(struct context *c);
void context_pop(void);
int context_depth(void);
int render_page(int width);
