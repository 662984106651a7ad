/* Making, checking and printing values. */
#include "value.h"

#include <stdlib.h>

static tn_gc_heap *heap;

/* The collector does not look at globals, so this one holds its list through a handle. */
static tn_handle_t(Value) symbols;

void values_open(void) {
    heap = tn_gc_open((tn_gc_options){0});
}

void values_close(void) {
    tn_drop(tn_handle_t(Value), &symbols);
    tn_gc_close(tn_move(heap));
}

tn_gc_heap *values_heap(void) {
    return heap;
}

Value *make(Kind kind, long number, Value *first, Value *rest) {
    return tn_gc_new(heap, Value, kind, number, first, rest);
}

Value *intern(tn_str name) {
    for (Value *known = tn_gc_get(symbols); known; known = known->rest)
        if (tn_str_equal(name, tn_as_str(((Symbol *)known->first)->name)))
            return known->first;
    Symbol *symbol = tn_gc_new(heap, Symbol, .value.kind = SYMBOL, .name = tn_string_from(name));
    Value *longer = cons(&symbol->value, tn_gc_get(symbols));
    tn_replace(tn_handle_t(Value), &symbols, tn_gc_root(heap, Value, longer));
    return &symbol->value;
}

Value *expect(Kind kind, Value *value) {
    static const char *const complaints[] = {"not a number", "not a pair", "not a symbol",
                                             "not a function", "not a function"};
    if (!value || value->kind != kind)
        fail(complaints[kind], value);
    return value;
}

void fail(const char *message, const Value *culprit) {
    fprintf(stderr, "error: %s: ", message);
    print(stderr, culprit);
    fputc('\n', stderr);
    exit(1);
}

/* A list may be circular, so only so much of it is printed. */
static void print_within(FILE *out, const Value *value, int *budget) {
    if (--*budget < 0) {
        fputs("...", out);
    } else if (!value) {
        fputs("()", out);
    } else if (value->kind == NUMBER) {
        fprintf(out, "%ld", value->number);
    } else if (value->kind == SYMBOL) {
        fputs(tn_string_text(&((const Symbol *)value)->name), out);
    } else if (value->kind != PAIR) {
        fputs("<function>", out);
    } else {
        for (char before = '('; value && value->kind == PAIR && *budget >= 0; before = ' ') {
            fputc(before, out);
            print_within(out, value->first, budget);
            value = value->rest;
        }
        if (value) {
            fputs(" . ", out);
            print_within(out, value, budget);
        }
        fputc(')', out);
    }
}

void print(FILE *out, const Value *value) {
    int budget = 1000;
    print_within(out, value, &budget);
}
