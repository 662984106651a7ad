#include "address.h"
#include <string.h>

char *trimmed_copy(const char *text) {
    text += strspn(text, " ");
    return strndup(text, strcspn(text, " "));
}

const char *after_colon(const char *text) {
    const char *colon = strrchr(text, ':');
    return colon ? colon + 1 : NULL;
}
