#include "greeting.h"
#include <stdlib.h>
#include <string.h>

char *append_and_free(char *head, const char *tail) {
    char *joined = malloc(strlen(head) + strlen(tail) + 1);
    if (!joined)
        abort();
    strcat(strcpy(joined, head), tail);
    free(head);
    return joined;
}
