/* The summary of `weigh` loses its argument in an array, but the array is a local. */
#include <stdlib.h>
#include <string.h>

static int weigh(const char *word, int side) {
    const char *pans[2] = {"", ""};
    pans[side] = word;
    return strcmp(pans[0], pans[1]);
}

int weigh_copy(const char *text, int side) {
    char *word = strdup(text);
    return word ? weigh(word, side) : 0;
}
