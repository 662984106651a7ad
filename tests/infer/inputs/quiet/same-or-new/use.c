#include "escape.h"
#include <stdio.h>
#include <stdlib.h>

void print_both(char *text) {
    char *safe = escaped(text);
    if (!safe)
        return;
    char *to_free;
    puts(with_slash(safe, &to_free));
    free(to_free);
    if (safe != text)
        free(safe);
    puts(text);
}

void print_literal(void) {
    print_both("/plain");
}
