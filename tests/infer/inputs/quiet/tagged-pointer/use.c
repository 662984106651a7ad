#include "word.h"
#include <stdlib.h>

void use_words(const char *text) {
    word w = *text ? word_text(text) : word_number(0);
    word_drop(w);
    void *block = malloc(8);
    if (!block)
        return;
    void *marked = mark_pointer(block);
    free(unmark_pointer(marked));
}
