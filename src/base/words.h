/* The words of C source: names, keywords and numbers. */
#ifndef TENURE_BASE_WORDS_H
#define TENURE_BASE_WORDS_H

#include <glib.h>
#include <stdbool.h>

static inline bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_';
}

/* Of the word that the text starts with; 0 for none. */
static inline size_t word_length(const char *text) {
    size_t length = 0;
    while (is_word_byte(text[length]))
        length++;
    return length;
}

#endif
