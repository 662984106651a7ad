#include "sum.h"
#include <ctype.h>
#include <stddef.h>

static struct node *parse_term(const char **at) {
    if (**at == '(') {
        ++*at;
        struct node *inner = parse_sum(at);
        if (inner && *(*at)++ != ')') {
            node_free(inner);
            return NULL;
        }
        return inner;
    }
    return isdigit((unsigned char)**at) ? node_new(NULL, NULL, *(*at)++ - '0') : NULL;
}

struct node *parse_sum(const char **at) {
    struct node *left = parse_term(at);
    while (left && **at == '+') {
        ++*at;
        struct node *right = parse_term(at);
        if (!right) {
#ifdef FIXED
            node_free(left);
#endif
            return NULL;
        }
        left = node_new(left, right, 0);
    }
    return left;
}
