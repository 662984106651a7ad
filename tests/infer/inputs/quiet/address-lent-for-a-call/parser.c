#include "parser.h"

int parse_block(struct parser *p, const char *text) {
    struct scope s = {p->scope, p->scope ? p->scope->depth + 1 : 0};
    p->scope = &s;
    int result = *text == '{' ? parse_block(p, text + 1) : p->visit(p->data);
    p->scope = s.outer;
    return result;
}

void parser_listen(struct parser *p, int (*visit)(void *), void *data) {
    p->visit = visit;
    p->data = data;
}
