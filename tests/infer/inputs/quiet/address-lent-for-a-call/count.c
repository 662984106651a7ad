#include "parser.h"
#include <stdlib.h>

static int bump(void *data) {
    return ++*(int *)data;
}

int count_visits(const char *text) {
    int visits = 0;
    struct parser *p = calloc(1, sizeof *p);
    if (!p)
        return -1;
    parser_listen(p, bump, &visits);
    parse_block(p, text);
    free(p);
    return visits;
}

int count_with(struct parser *p, const char *text) {
    int visits = 0;
    parser_listen(p, bump, &visits);
    parse_block(p, text);
    parser_listen(p, NULL, NULL);
    return visits;
}
