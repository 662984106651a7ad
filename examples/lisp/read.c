/* Text to values: numbers, symbols, lists, 'quotation and ; comments. */
#include "read.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static int peek(FILE *in) {
    return ungetc(fgetc(in), in);
}

bool more_to_read(FILE *in) {
    for (bool in_comment = false; peek(in) != EOF; fgetc(in)) {
        in_comment = peek(in) == ';' || (in_comment && peek(in) != '\n');
        if (!in_comment && !isspace(peek(in)))
            return true;
    }
    return false;
}

static Value *read_list(FILE *in) {
    Value *before = cons(NULL, NULL), *last = before;
    while (!more_to_read(in) || peek(in) != ')') {
        tn_gc_set(values_heap(), last->rest, cons(read_value(in), NULL));
        last = last->rest;
    }
    fgetc(in);
    return before->rest;
}

static Value *read_atom(FILE *in) {
    tn_local(tn_string) word = {0};
    while (peek(in) != EOF && !isspace(peek(in)) && !strchr("();'", peek(in))) {
        char letter = (char)fgetc(in);
        tn_string_append(&word, (tn_str){&letter, 1});
    }
    if (word.length == 0)
        fail("unexpected character", make(NUMBER, peek(in), NULL, NULL));
    char *end;
    long number = strtol(tn_string_text(&word), &end, 10);
    return *end ? intern(tn_as_str(word)) : make(NUMBER, number, NULL, NULL);
}

Value *read_value(FILE *in) {
    if (!more_to_read(in))
        fail("the input ends inside", NULL);
    int first = fgetc(in);
    if (first == '(')
        return read_list(in);
    if (first == '\'')
        return cons(intern(tn_str_from("quote")), cons(read_value(in), NULL));
    ungetc(first, in);
    return read_atom(in);
}
