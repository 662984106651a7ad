#include "blank.h"
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

bool is_comment(const char *line) {
    char *copy = strdup(line);
    if (!copy)
        return false;
    char *start = skip_marker(copy);
    bool comment = *start == '#';
#ifdef FIXED
    free(copy);
#else
    free(start);
#endif
    return comment;
}
