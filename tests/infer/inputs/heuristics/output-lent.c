/* `post_fetch` has no source. Had it kept the address of `letter`, `post_log` could release it. */
#include <stdlib.h>

void post_fetch(char **letter);
void post_log(int code);

int collect(int is_closed) {
    char *letter = NULL;
    post_fetch(&letter);
    if (!letter)
        return 1;
    post_log(1);
    if (is_closed)
        return 2;
    free(letter);
    return 0;
}
