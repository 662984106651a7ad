#include "greeting.h"
#include <string.h>

int greeting_length(const char *name) {
    AUTO_FREE char *head = strdup("Dear ");
    if (!head)
        return -1;
    AUTO_FREE char *whole = append_and_free(head, name);
#ifdef FIXED
    head = NULL;
#endif
    return strlen(whole);
}
