/* Symbolic values. Within one function, equal terms are the same pointer.
 *
 * An *input* is a term that the caller can work out: a parameter, a global, or what those led to
 * when the function was entered. Summaries speak of inputs only. A *private* object, a local or an
 * allocation, is one that nothing else can reach until we see it escape.
 *
 *     p->next->name      LOAD(LOAD(PARAMETER 0, next), name)    an input
 *     buffer + 8         PLUS(FRESH, 8)                         its root is private
 *     list->at[i]        LOAD(ELEMENT(LOAD(.., at), i), 0)      neither; its source is `list->at`
 */
#ifndef TENURE_INFER_DOMAIN_TERM_H
#define TENURE_INFER_DOMAIN_TERM_H

#include "base/pool.h"
#include "link/slots.h"

/* Where something happened: here, or inside the call that is here. */
typedef struct Site {
    const Entity *function;
    const Span *span;
    const char *callee;
    const struct Site *inner;
} Site;

typedef enum {
    TERM_CONSTANT,  /* number */
    TERM_LITERAL,   /* the address of a string literal; number tells them apart */
    TERM_FUNCTION,  /* the address of entity `number` */
    TERM_BINARY,    /* a `detail` b */
    TERM_BESIDE,    /* the field at bit `number` of the handle whose pointer is a */
    TERM_GLOBAL,    /* the address of entity `number` */
    TERM_LOCAL,     /* the address of local `number`; below 0, of other memory in the frame */
    TERM_DEAD,      /* the address of a local of a function that has returned */
    TERM_FRESH,     /* a new resource of family `detail`, or the value that says there is none */
    TERM_PARAMETER, /* for a record passed by value, the address of the caller's */
    TERM_VARARGS,   /* the address of the extra arguments, taken to be 8 bytes each */
    TERM_LOAD,      /* what was at bit `number` from address a before we wrote there */
    TERM_PLUS,      /* a + number */
    TERM_ELEMENT,   /* pointer a + b * number */
    TERM_WITHIN,    /* somewhere in object a, or NULL */
    TERM_INSIDE,    /* something that a leads to, in one step or many */
    TERM_EITHER,    /* a on some paths and b on others */
    TERM_UNKNOWN,
} TermKind;

enum {
    WITHIN_PAST_START = 1, /* `detail` of a WITHIN */
    LITERAL_CAUSE = 1,     /* `detail` of a LITERAL: it is `errno` */
    UNKNOWN_DISTANCE = 1,  /* `detail` of an UNKNOWN: a pointer into a, minus one into b */
    UNKNOWN_PENDING = 2,   /* the result of a recursive call that has no summary yet */
    UNKNOWN_ANSWER = 3,    /* what pure function `number` returns for the arguments in a and b */
    UNKNOWN_FORGOTTEN = 4, /* stands in a cell that may have been overwritten */
    DEEPEST_INPUT = 3,
    DEEPEST_TERM = 10,
};

typedef struct Term {
    uint8_t kind; /* TermKind */
    uint8_t detail;
    uint8_t depth;
    bool is_input : 1;
    bool has_fresh : 1; /* it or an operand is FRESH */
    uint32_t id;        /* operands have lower ones */
    int64_t number;
    const struct Term *a, *b;
    const struct Term *root; /* the object that it points into */
    const struct Term
        *source; /* for a root that is neither input nor private: where it was found */

    /* What was learnt on the way. None of it is part of the term's identity. */
    const Site *origin;             /* FRESH: the allocation. DEAD: the local's declaration */
    const Site *release;            /* where some path releases it */
    const char *name;               /* the first variable that held it */
    const struct Term *replacement; /* what took its place, once it is detached */
    const Span *tested_at;          /* the last place that has tested it */
    const struct Term *holder;      /* the first object that it was stored in, */
    Slot slot;                      /* and where; for a LOAD or a field's address, which field */
    uint32_t seen_mark, held_mark;
    PlaceId place;                      /* where the function under analysis first names it */
    uint16_t endings;                   /* FRESH: those noted so far, as bits */
    uint16_t holder_offset;             /* of `slot`, in bytes; only for its spelling */
    uint8_t bits;                       /* of a LOAD */
    bool has_holding : 1, has_fact : 1; /* in some state: most searches end here */
    bool is_pointer : 1;
    bool fails_without_memory : 1; /* it is NULL, or an error, only when memory has run out */
    bool was_read : 1;             /* a field of it, before we wrote there */
    bool was_compared : 1;         /* with another pointer */
    bool was_carried : 1;          /* by a variable or a result, away from where it was read */
    bool was_stored_in_loop : 1;   /* that started after it was made */
    bool has_two_fields : 1;       /* LOAD: the place is known by more than one */
    bool is_presumed : 1;          /* FRESH: only a belief says that the callee made it */
    bool is_retested : 1;          /* at more than one place */
    bool was_reserved : 1;         /* text, from a function that made room for it */
    bool was_read_late : 1;        /* LOAD: after its slot was disturbed */
    bool is_in_macro_variable : 1; /* which gives it no name */
    bool was_given_up : 1;         /* released or handed on, on some path */
} Term;

typedef struct {
    Pool *pool;
    Term **table;
    uint32_t capacity, count;
    int64_t next_unique;
    const Term *zero;
} Terms;

void terms_start(Terms *terms, Pool *pool);

const Term *term_intern(Terms *terms, TermKind kind, int detail, int64_t number, const Term *a,
                        const Term *b);
/* A term that equals no other. */
const Term *term_unique(Terms *terms, TermKind kind, const Term *a, const Term *b);
const Term *term_plus(Terms *terms, const Term *a, int64_t amount);
const Term *term_load(Terms *terms, const Term *base, int32_t bit_offset, Slot slot);
const Term *term_element(Terms *terms, const Term *pointer, const Term *index, int64_t scale);
const Term *term_binary(Terms *terms, Operator operation, const Term *a, const Term *b);
/* A term like `model`, which may belong to another function, with other operands. */
const Term *term_rebuild(Terms *terms, const Term *model, int64_t number, const Term *a,
                         const Term *b);

/* The fields below a term's identity may be changed at any time. */
static inline Term *term_notes(const Term *term) {
    return (Term *)term;
}

static inline const Term *term_as_pointer(const Term *term) {
    if (term->kind != TERM_CONSTANT)
        term_notes(term)->is_pointer = true;
    return term;
}

static inline const Term *term_constant(Terms *terms, int64_t value) {
    return value ? term_intern(terms, TERM_CONSTANT, 0, value, NULL, NULL) : terms->zero;
}

static inline const Term *term_leaf(Terms *terms, TermKind kind, int64_t number) {
    return term_intern(terms, kind, 0, number, NULL, NULL);
}

static inline const Term *term_unknown(Terms *terms) {
    return term_unique(terms, TERM_UNKNOWN, NULL, NULL);
}

static inline bool term_is_private(const Term *root) {
    return root->kind == TERM_LOCAL || root->kind == TERM_FRESH;
}

/* Could it stand for something that is owned, or that holds owners? */
static inline bool term_is_object(const Term *root) {
    return root->kind >= TERM_GLOBAL;
}

/* A number may be a descriptor, also one that comes wrapped in a record. */
static inline bool term_may_own(const Term *value) {
    return value->is_pointer || value->has_fresh || value->kind == TERM_PARAMETER ||
           (value->kind == TERM_LOAD && value->a->kind == TERM_PARAMETER && !value->number);
}

/* A parameter, or one of the extra arguments. */
static inline bool term_is_argument(const Term *root) {
    return root->kind == TERM_PARAMETER ||
           (root->kind == TERM_LOAD && root->a->kind == TERM_VARARGS);
}

/* The object that an input was loaded from; else NULL. */
static inline const Term *term_parent(const Term *root) {
    return root->kind == TERM_LOAD ? root->a->root : NULL;
}

static inline const Term *term_outermost(const Term *term) {
    const Term *root = term->root;
    while (term_parent(root))
        root = term_parent(root);
    return root;
}

#endif
