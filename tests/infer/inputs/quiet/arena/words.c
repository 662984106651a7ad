#include "arena.h"
#include <stddef.h>

static struct word *word_new(struct arena *a, const char *text, struct word *next) {
    struct word *w = arena_get(a, sizeof *w);
    if (!w || !(w->text = arena_copy(a, text)) || !*text)
        return next;
    w->next = next;
    return w;
}

int count_words(const char *const *texts, int count) {
    struct arena a = {0};
    struct word *words = NULL;
    for (int i = 0; i < count; i++)
        words = word_new(&a, texts[i], words);
    int n = 0;
    for (; words; words = words->next)
        n++;
    arena_end(&a);
    return n;
}
