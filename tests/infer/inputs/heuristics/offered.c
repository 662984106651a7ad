/* `file_away` keeps the letter unless the tray is full, which its caller may know that it is not. */
#include <stdlib.h>

static void file_away(char **tray, char *letter, int is_full) {
    if (!is_full)
        *tray = letter;
}

void receive(char **tray, int is_full) {
    char *letter = malloc(8);
    file_away(tray, letter, is_full);
}
