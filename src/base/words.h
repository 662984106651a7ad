/* The words of C source: names, keywords and numbers. */
#ifndef TENURE_BASE_WORDS_H
#define TENURE_BASE_WORDS_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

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

/* Does the text, which need not end at its length, have the word? */
static inline bool has_whole_word(const char *text, size_t length, const char *word) {
    size_t size = strlen(word);
    for (const char *at = text; (at = memmem(at, text + length - at, word, size)); at++)
        if ((at == text || !is_word_byte(at[-1])) &&
            (at + size == text + length || !is_word_byte(at[size])))
            return true;
    return false;
}

/* What stands in backquotes in a message. Release it with g_strfreev. */
static inline char **quoted_names(const char *message) {
    g_auto(GStrv) parts = g_strsplit(message, "`", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 1, count = g_strv_length(parts); i + 1 < count; i += 2)
        g_strv_builder_add(names, parts[i]);
    return g_strv_builder_end(names);
}

#endif
