/* The project defines `look_up` for another program, with other parameters. */
#include <stdlib.h>

int look_up(void *session, char **entry, char **copy);

void looks_up(void *session) {
    char *entry, *copy = NULL;
    look_up(session, &entry, &copy);
    free(copy);
}
