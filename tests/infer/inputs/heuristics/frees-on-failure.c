/* `post` releases the letter when the box is full, but not when it is shut. */
#include <stdlib.h>
#include <string.h>

int box_is_shut(void);
int box_is_full(void);
extern char *box;

static int post(char *letter) {
    if (box_is_shut())
        return -1;
    if (box_is_full()) {
        free(letter);
        return -1;
    }
    box = letter;
    return 0;
}

void send_letter(const char *text) {
    char *letter = strdup(text);
    if (letter && post(letter) < 0)
        free(letter);
}
