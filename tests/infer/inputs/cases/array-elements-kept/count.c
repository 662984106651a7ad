#include "words.h"
#include <stdlib.h>
#include <string.h>

int count_long_words(const char *line) {
    int n, total = 0;
    char **words = split_words(line, &n);
    for (int i = 0; i < n; i++)
        total += words[i] && strlen(words[i]) > 4;
#ifdef FIXED
    free_words(words, n);
#else
    free(words);
#endif
    return total;
}
