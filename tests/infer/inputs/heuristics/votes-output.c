/* Three callers release what a function without source gives them, and a fourth does not. */
#include <stdlib.h>

int look_up(int key, char **out);

void first(void) { char *word; if (!look_up(1, &word)) free(word); }
void second(void) { char *word; if (!look_up(2, &word)) free(word); }
void third(void) { char *word; if (!look_up(3, &word)) free(word); }

int fourth(void) {
    char *word;
    if (look_up(4, &word))
        return -1;
    return word[0];
}
