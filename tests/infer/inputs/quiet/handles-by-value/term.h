/* Operations consume their handles; numbers hold nothing, so they need no release. */
#pragma once

struct box {
    int count;
    int length;
};

typedef struct {
    int kind;
    struct box *box;
    int number;
} term;

enum { TERM_INVALID, TERM_NUMBER, TERM_LIST };

term term_list(int length);
term term_number(int n);
int term_kind(term t);
term term_copy(term t);
void term_free(term t);
int term_length(term t);
term term_append(term t);
term term_pick(int n);
int total_length(int n);
