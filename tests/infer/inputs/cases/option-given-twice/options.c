#include "options.h"
#include <stdlib.h>
#include <string.h>

int parse_options(struct options *o, int count, char **words) {
    for (int i = 0; i < count; i++) {
        if (!strcmp(words[i], "-v")) {
            o->verbose++;
        } else if (!strcmp(words[i], "-t") && i + 1 < count) {
            free(o->title);
            o->title = strdup(words[++i]);
        } else if (!strcmp(words[i], "-o") && i + 1 < count) {
#ifdef FIXED
            free(o->output);
#endif
            o->output = strdup(words[++i]);
        } else {
            return -1;
        }
    }
    return 0;
}

void clear_options(struct options *o) {
    free(o->output);
    free(o->title);
}
