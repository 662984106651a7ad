#include "context.h"
#include <stdio.h>

static char *describe(int n) {
    char *text = context_get(16);
    snprintf(text, 16, "%d", n);
    return text;
}

static void plan(int n) {
    char *a = describe(n), *b = describe(n + 1);
    if (n > 3)
        return;
    context_put(a);
    puts(b);
}

void plan_query(int n) {
    in_context(plan, n);
}
