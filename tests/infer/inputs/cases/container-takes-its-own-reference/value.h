/* The container retains what it is given, so the caller's reference is left over. */
#pragma once
#include <stddef.h>

struct value {
    size_t count;
    long number;
    struct value *member;
};

static inline struct value *value_retain(struct value *v) {
    if (v && v->count != (size_t)-1)
        ++v->count;
    return v;
}

void value_delete(struct value *v);

static inline void value_release(struct value *v) {
    if (v && v->count != (size_t)-1 && --v->count == 0)
        value_delete(v);
}

struct value *value_number(long number);
void value_delete(struct value *v);
int value_set_new(struct value *v, struct value *member);
int value_set(struct value *v, struct value *member);
int record_score(struct value *sheet, long score);
