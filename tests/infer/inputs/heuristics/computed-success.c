/* The length that `spell` returns with its text is never its code for failure. */
#include <stdlib.h>

int write_words(int number, int room);

static int spell(char **text, int number) {
    if (number < 0)
        return -1;
    *text = malloc(64);
    if (!*text)
        return -1;
    return write_words(number, 64);
}

int announce(int number) {
    char *text;
    if (spell(&text, number) == -1)
        return -1;
    free(text);
    return 0;
}
