/* Lisp's values, on a collected heap. NULL is the empty list, and false.
 *
 * Closures and their environments form cycles, and nothing here says who owns what. No function
 * registers its locals either: the collector finds them on the stack.
 */
#ifndef LISP_VALUE_H
#define LISP_VALUE_H

#include <tenure.h>

typedef enum {
    NUMBER,
    PAIR,
    SYMBOL,    /* `first` is its global value; `number` says which special form it names, if any */
    PRIMITIVE, /* `number` says which */
    CLOSURE,   /* `first` is (parameters body...), `rest` the environment */
} Kind;

TN_DECLARE(Value);
struct Value {
    Kind kind;
    long number;
    tn_gc_t(Value) const first, rest;
};
TN_TYPE(Value, NULL, TN_FIELD(tn_gc_t(Value), first), TN_FIELD(tn_gc_t(Value), rest));

/* A collected object may own things. The name is dropped when the symbol is collected. */
typedef struct {
    Value value;
    bool defined;
    tn_string name;
} Symbol;
TN_TYPE(Symbol, NULL, TN_FIELD(Value, value), TN_FIELD(tn_string, name));

void values_open(void);
void values_close(void);
tn_gc_heap *values_heap(void);

Value *make(Kind kind, long number, Value *first, Value *rest);

/* The one symbol with that name. */
Value *intern(tn_str name);

/* The value, if it is of that kind. Otherwise the program ends with an error. */
Value *expect(Kind kind, Value *value);

__attribute__((noreturn)) void fail(const char *message, const Value *culprit);
void print(FILE *out, const Value *value);

static inline Value *cons(Value *first, Value *rest) {
    return make(PAIR, 0, first, rest);
}

static inline Value *car(Value *pair) {
    return expect(PAIR, pair)->first;
}

static inline Value *cdr(Value *pair) {
    return expect(PAIR, pair)->rest;
}

#endif
