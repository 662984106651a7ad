/* Special forms, primitives, and calls. A call in tail position takes no stack. */
#include "eval.h"

/* clang-format off */
typedef enum {
    ORDINARY, QUOTE, IF, LAMBDA, DEFINE, SET, LET, BEGIN,
    CONS, CAR, CDR, SET_CAR, SET_CDR, IS_PAIR, IS_SAME, PRINT,
    ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, LESS, EQUAL,
} Builtin;

static const char *const names[] = {
    "t", "quote", "if", "lambda", "define", "set!", "let", "begin",
    "cons", "car", "cdr", "set-car!", "set-cdr!", "pair?", "eq?", "print",
    "+", "-", "*", "/", "%", "<", "=",
};
/* clang-format on */

static void define(Value *symbol, Value *value) {
    ((Symbol *)expect(SYMBOL, symbol))->defined = true;
    tn_gc_set(values_heap(), symbol->first, value);
}

void define_builtins(void) {
    for (Builtin builtin = ORDINARY; builtin <= EQUAL; builtin++) {
        Value *symbol = intern(tn_str_from(names[builtin]));
        if (builtin > BEGIN)
            define(symbol, make(PRIMITIVE, builtin, NULL, NULL));
        else if (builtin == ORDINARY)
            define(symbol, symbol);
        else
            symbol->number = builtin;
    }
}

/* A pointer into the middle of an object: that is enough to keep it alive and in place. */
static Value *const *variable(Value *symbol, Value *environment) {
    for (; environment; environment = environment->rest)
        if (environment->first->first == symbol)
            return &environment->first->rest;
    if (!((Symbol *)expect(SYMBOL, symbol))->defined)
        fail("not defined", symbol);
    return &symbol->first;
}

static Value *truth(bool holds) {
    return holds ? make(NUMBER, 1, NULL, NULL) : NULL;
}

static Value *calculate(Builtin operation, long a, long b) {
    long result = 0;
    bool overflows = false;
    if (operation == LESS || operation == EQUAL)
        return truth(operation == LESS ? a < b : a == b);
    if (operation == ADD)
        overflows = __builtin_add_overflow(a, b, &result);
    else if (operation == SUBTRACT)
        overflows = __builtin_sub_overflow(a, b, &result);
    else if (operation == MULTIPLY)
        overflows = __builtin_mul_overflow(a, b, &result);
    else if (!(overflows = b == 0 || (b == -1 && __builtin_sub_overflow(0, a, &result))))
        result = operation == DIVIDE ? a / b : a % b;
    if (overflows)
        fail("the result is out of range", intern(tn_str_from(names[operation])));
    return make(NUMBER, result, NULL, NULL);
}

static Value *call_primitive(Builtin primitive, Value *arguments, Value *environment) {
    Value *a = eval(car(arguments), environment);
    switch (primitive) {
    case CAR:
        return car(a);
    case CDR:
        return cdr(a);
    case IS_PAIR:
        return truth(a && a->kind == PAIR);
    case PRINT:
        print(stdout, a);
        putchar('\n');
        return a;
    default:
        break;
    }
    Value *b = eval(car(cdr(arguments)), environment);
    switch (primitive) {
    case CONS:
        return cons(a, b);
    case SET_CAR:
        tn_gc_set(values_heap(), expect(PAIR, a)->first, b);
        return b;
    case SET_CDR:
        tn_gc_set(values_heap(), expect(PAIR, a)->rest, b);
        return b;
    case IS_SAME:
        return truth(a == b);
    default:
        return calculate(primitive, expect(NUMBER, a)->number, expect(NUMBER, b)->number);
    }
}

static Value *bind(Value *symbol, Value *value, Value *environment) {
    return cons(cons(expect(SYMBOL, symbol), value), environment);
}

/* (define name value) or (define (name parameters...) body...) */
static Value *eval_define(Value *rest, Value *environment) {
    Value *target = car(rest);
    if (target && target->kind == PAIR)
        define(car(target), make(CLOSURE, 0, cons(cdr(target), cdr(rest)), environment));
    else
        define(target, eval(car(cdr(rest)), environment));
    return NULL;
}

/* Evaluates all forms but the last, and gives that one. */
static Value *all_but_last(Value *body, Value *environment) {
    for (; cdr(body); body = cdr(body))
        eval(car(body), environment);
    return car(body);
}

static Value *bind_arguments(Value *closure, Value *arguments, Value *environment) {
    Value *inner = closure->rest;
    for (Value *parameters = car(closure->first); parameters; parameters = cdr(parameters)) {
        if (!arguments)
            fail("no argument for", car(parameters));
        inner = bind(car(parameters), eval(car(arguments), environment), inner);
        arguments = cdr(arguments);
    }
    if (arguments)
        fail("too many arguments", arguments);
    return inner;
}

Value *eval(Value *form, Value *environment) {
    while (form && form->kind == PAIR) {
        Value *head = form->first, *rest = form->rest;
        switch (head && head->kind == SYMBOL ? head->number : ORDINARY) {
        case QUOTE:
            return car(rest);
        case LAMBDA:
            return make(CLOSURE, 0, rest, environment);
        case DEFINE:
            return eval_define(rest, environment);
        case SET:
            tn_gc_set(values_heap(), *variable(car(rest), environment),
                      eval(car(cdr(rest)), environment));
            return NULL;
        case IF:
            rest = eval(car(rest), environment) ? cdr(rest) : cdr(cdr(rest));
            form = rest ? car(rest) : NULL;
            break;
        case LET:
            for (Value *each = car(rest); each; each = cdr(each))
                environment =
                    bind(car(car(each)), eval(car(cdr(car(each))), environment), environment);
            form = all_but_last(cdr(rest), environment);
            break;
        case BEGIN:
            form = all_but_last(rest, environment);
            break;
        default:
            head = eval(head, environment);
            if (head && head->kind == PRIMITIVE)
                return call_primitive(head->number, rest, environment);
            environment = bind_arguments(expect(CLOSURE, head), rest, environment);
            form = all_but_last(cdr(head->first), environment);
        }
    }
    return form && form->kind == SYMBOL ? *variable(form, environment) : form;
}
