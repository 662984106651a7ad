/* A local's address is stored in a longer-lived object and taken back before the return. */
#pragma once

struct scope {
    struct scope *outer;
    int depth;
};

struct parser {
    struct scope *scope;
    void *data;
    int (*visit)(void *);
};

int parse_block(struct parser *p, const char *text);
void parser_listen(struct parser *p, int (*visit)(void *), void *data);
int count_visits(const char *text);
int count_with(struct parser *p, const char *text);
