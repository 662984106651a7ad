#include "small.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int last_square(int n) {
    struct small s;
    small_init(&s);
    for (int i = 0; i <= n; i++)
        small_push(&s, i * i);
    int last = s.count ? s.items[s.count - 1] : 0;
    small_end(&s);
    return last;
}

int shout(const char *text) {
    char local[8];
    size_t size = strlen(text) + 1;
    char *copy = size > sizeof local ? malloc(size) : local;
    if (!copy)
        return -1;
    memcpy(copy, text, size);
    puts(copy);
    if (size > sizeof local)
        free(copy);
    return 0;
}
