#include "words.h"
#include <stdlib.h>
#include <string.h>

char **split_words(const char *line, int *count) {
    char **words = NULL;
    int n = 0;
    while (*line) {
        size_t length = strcspn(line, " ");
        words = realloc(words, (n + 1) * sizeof *words);
        if (!words)
            abort();
        words[n++] = strndup(line, length);
        line += length + (line[length] == ' ');
    }
    *count = n;
    return words;
}

void free_words(char **words, int count) {
    for (int i = 0; i < count; i++)
        free(words[i]);
    free(words);
}
