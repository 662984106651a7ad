#include "context.h"

static int with_context(int width) {
    struct context c;
    context_push(&c);
    if (width < 0) {
#ifdef FIXED
        context_pop();
#endif
        return -1;
    }
    int indent = context_depth() * width;
    context_pop();
    return indent;
}

int render_page(int width) {
    int indent = with_context(width);
    return indent + context_depth();
}
