/* What is known at one point, on one path or on several that were joined.
 *
 * A state lists only what differs from the function's entry: the memory that was written, what
 * became of each object, and what the branches taken say about values. Each list is sorted by term.
 */
#ifndef TENURE_INFER_DOMAIN_STATE_H
#define TENURE_INFER_DOMAIN_STATE_H

#include "graph/flow.h"
#include "infer/domain/term.h"
#include "ir/range.h"

/* A scalar's place in memory. Offsets count bits, so that bit-fields are places too. */
typedef struct {
    const Term *base; /* never a PLUS */
    int32_t offset;
    uint32_t bits;
    Slot slot;
} Address;

typedef enum { STEP_NONE, STEP_UP, STEP_DOWN, STEP_SET_BITS, STEP_ANY } Stepping;

/* Cells never overlap. */
typedef struct {
    const Term *base, *value;
    int32_t offset;
    Slot slot;
    uint32_t written_at; /* a stamp */
    uint16_t bits;
    uint8_t stepping; /* Stepping: how arithmetic made the value */
    bool is_literal;  /* the text assigns this very constant, on any turn of a loop */
} Cell;

/* What memory reads as where there is no cell. A later fill covers an earlier one. */
typedef struct {
    const Term *base;
    /* Zero; or an INSIDE that loads are taken from; or an UNKNOWN that only numbers are. */
    const Term *content;
    int32_t from, to;
} Fill;

typedef enum {
    HELD_OWNED = 1 << 0,     /* a resource that this function must release or hand on */
    HELD_RELEASED = 1 << 1,  /* or, for a local, out of scope */
    HELD_MOVED = 1 << 2,     /* released by being resized */
    HELD_ESCAPED = 1 << 3,   /* it, and all that it leads to, may be kept where we cannot follow */
    HELD_CLOBBERED = 1 << 4, /* in all that it leads to, the disturbed slots may have changed */
    HELD_DRAINED = 1 << 5,   /* whatever it holds may have been taken */
    HELD_HAVOCKED = 1 << 6,  /* the numbers in it may have changed */
    HELD_USED = 1 << 7,
    HELD_SURELY_USED = 1 << 8,  /* on all the paths joined */
    HELD_MAYBE_ABSENT = 1 << 9, /* joined with a path on which it does not exist */
    HELD_ELEMENTS = 1 << 10,    /* an array that was given owners at unknown indices */
    HELD_COUNTED = 1 << 11,     /* `references` is its whole count */
    HELD_REFERENCE = 1 << 12,   /* `references` is our share of its count */
    HELD_DROPPED = 1 << 13,     /* its count was lowered */
    HELD_HANDLE = 1 << 14,      /* the pointer of a handle */
    HELD_IDLE = 1 << 15,        /* a handle of a kind that needs no release */
    HELD_KEPT = 1 << 16,        /* in a summary: an input that one of the cells holds */
    HELD_AT_RISK = 1 << 17,     /* given to a function that releases it on some paths */
    HELD_UNSURE = 1 << 18,      /* released, but read from a place that may have been written */
    HELD_PASSED_OVER = 1 << 19, /* a turn of the running loop took its neighbour and left it */
    HELD_TAKEN = 1 << 20,       /* a library function has taken it over, and will release it */
    HELD_FINAL = 1 << 21,       /* its count was lowered by code that releases it at zero */
    HELD_DETACHED = 1 << 22,    /* it was in an owning place on entry, which has been overwritten */
    HELD_EXISTS = 1 << 23,      /* that place was known not to be empty */
    HELD_BY_CALLEE = 1 << 24,   /* it was a callee that overwrote it */
    HELD_FILLED = 1 << 25,      /* a local record that needs its clean-up */
    HELD_SEEN = 1 << 26,        /* a local whose address a callee could find in a record */
    HELD_SHARED = 1 << 27,      /* a library may have references of its own to it */
    HELD_FLOATING = 1 << 28,    /* the first library call that shares it takes our reference */
    HELD_BORROWED = 1 << 29,    /* lent by a library, and not ours to release */
    HELD_RETAINED = 1 << 30,    /* a library goes on using it */
} HoldingFlag;

/* In a replay: a callee that takes it on other paths has left it, without being seen to fail. */
#define HELD_OFFERED (UINT32_C(1) << 31)

enum { OFFSET_UNKNOWN = INT32_MIN, OFFSET_PAST_START = INT32_MIN + 1 };

/* What became of one object. */
typedef struct {
    const Term *object; /* a root */
    const Term *parent; /* the root that a new object is released with, or NULL */
    const Site
        *change; /* its release, the last change of its count, or the storing of an element */
    const Site *use;
    const Site *loss;       /* where an argument escaped */
    uint64_t aliased_slots; /* once released: as in a state, since it may last have been read */
    uint32_t flags;
    uint32_t changed_at, used_at; /* stamps; for an owned object, when it came to be */
    int32_t release_offset;       /* in bytes, of the pointer that was released */
    int16_t references;           /* its count when COUNTED, else how that has changed */
    uint8_t family;               /* of the function that released it */
    uint8_t cause;                /* EndingKind: why it escaped */
    Slot kept_in;                 /* the array that it escaped into */
} Holding;

typedef struct {
    const Term *term;
    Range range;
} Fact;

/* A call whose callee is being run inline. */
typedef struct Caller {
    const struct Caller *outer;
    const Entity *function;
    const Span *span;
    const char *callee;
    const Statement *statement;
    const Node *node;
    uint32_t depth; /* 1 for a call in the function under analysis */
} Caller;

/* A branch that was taken, or the one of several outcomes that a call had. */
typedef struct Branch {
    const struct Branch *earlier;
    const Entity *function;
    const Span *span;
    uint32_t depth; /* of inlining */
    const Node *from, *leads_to;
    const char *callee;
    Range result;
    /* For a test of equality with a constant: the value, or the variable and when it was written.
     */
    const Term *tested;
    int64_t constant;
    const Term *empty_in; /* the record in which a number is found to be zero, or no more */
    uint32_t written_at;
    bool was_equal, tests_pointer;
    bool may_take; /* in another outcome, the call takes `tested` */

    bool leaves_loop; /* by its test */
    uint32_t stamp;
    enum { BRANCH_FALSE, BRANCH_TRUE, BRANCH_CASE, BRANCH_DEFAULT, BRANCH_OUTCOME } kind;
} Branch;

/* What a replayed path rests on, that is unlikely to be so. */
typedef enum {
    NEEDS_UNSEEN_VALUE = 1,  /* one that the program never gives to that field or parameter */
    NEEDS_NULL_ARGUMENT = 2, /* a callee guards against NULL, and nothing says that it gets one */
    NEEDS_INVALID_RESULT =
        4, /* a callee returns an object that fails the test for there being one */
    NEEDS_POSITIVE_STATUS = 8, /* a call fails with a result above zero, which a macro lets pass */
} Need;

#define STATE_LISTS(X) X(Cell, cells) X(Fill, fills) X(Holding, holdings) X(Fact, facts)

typedef struct State {
#define X(Item, list)                                                                              \
    struct {                                                                                       \
        Item *at;                                                                                  \
        uint32_t count, capacity;                                                                  \
    } list;
    STATE_LISTS(X)
#undef X
    struct State *next;
    struct Pending *pending; /* leaks that count once the path is known not to end the process */
    const Branch *trail;     /* one of the paths that lead here */
    /* Slots, modulo 64, that were written through a pointer that could be an alias of another. */
    uint64_t aliased_slots;
    uint32_t arrived_at;
    uint32_t owned_count; /* while it waits among other paths */
    bool lacks_memory;    /* every path here had an allocation fail */
    bool is_defensive;    /* every path here needs an outcome or an answer that is only defensive */
    uint8_t needs;        /* Need */
    bool is_impossible;
    bool may_have_lost; /* a pointer to an owned object has gone since the last search for leaks */
} State;

#define EACH(Item, item, list)                                                                     \
    for (Item *item = (list).at; item != (list).at + (list).count; item++)

/* Keeps the items for which `condition` holds. */
#define KEEP_IF(Item, item, list, condition)                                                       \
    do {                                                                                           \
        Item *kept_ = (list).at;                                                                   \
        EACH(Item, item, list)                                                                     \
            if (condition)                                                                         \
                *kept_++ = *item;                                                                  \
        (list).count = (uint32_t)(kept_ - (list).at);                                              \
    } while (0)

/* States are recycled with their lists, which live in the pool. */
typedef struct {
    Pool *pool;
    State *spare;
    size_t taken; /* bytes of lists, since the paths were last started */
} States;

State *state_new(States *states);
State *state_copy(States *states, const State *state);
void state_discard(States *states, State *state);

/* Each makes room at an index, and moves the list: pointers into it are stale afterwards. */
#define X(Item, list) Item *state_insert_##list(States *states, State *state, uint32_t index);
STATE_LISTS(X)
#undef X

/* The index of the first cell at or after the address. */
uint32_t state_cell_index(const State *state, const Term *base, int32_t offset);
Cell *state_cell(const State *state, const Term *base, int32_t offset);
const Fill *state_fill(const State *state, const Term *base, int32_t offset);

Holding *state_find_holding(const State *state, const Term *object);
Holding *state_hold(States *states, State *state, const Term *object);

Fact *state_find_fact(const State *state, const Term *term);
void state_set_fact(States *states, State *state, const Term *term, Range range);

/* How many cells point, or may point, into the object. */
int state_count_holders(const State *state, const Term *object);

/* One that sits in a field may be reached by a callee in other ways. */
bool state_is_only_in_variables(const State *state, const Term *object);
/* Does the cell lie in the object that it points to, or in a newer part that the object holds? */
static inline bool cell_points_back(const Cell *cell) {
    const Term *whole = cell->value->root, *part = cell->base->root;
    if (whole->id > part->id)
        return false;
    for (int depth = 0; part && part != whole && part->kind == TERM_FRESH && depth < DEEPEST_INPUT;
         depth++)
        part = part->holder ? part->holder->root : NULL;
    return part == whole;
}

/* Restores the order after terms were replaced. */
void state_sort(State *state);

/* Most terms have neither in any state, and these two are the analysis's most frequent calls. */
static inline Holding *state_holding(const State *state, const Term *object) {
    return object->has_holding ? state_find_holding(state, object) : NULL;
}

static inline Fact *state_fact(const State *state, const Term *term) {
    return term->has_fact ? state_find_fact(state, term) : NULL;
}

static inline uint32_t state_flags(const State *state, const Term *object) {
    const Holding *holding = state_holding(state, object);
    return holding ? holding->flags : 0;
}

static inline const Term *state_parent(const State *state, const Term *object) {
    const Holding *holding = state_holding(state, object);
    return holding ? holding->parent : NULL;
}

/* Can only this function reach the object? */
static inline bool state_is_confined(const State *state, const Term *root) {
    return term_is_private(root) && !(state_flags(state, root) & HELD_ESCAPED);
}

/* A write to no field in particular may be to any. */
static inline uint64_t alias_bit(Slot slot) {
    return slot ? UINT64_C(1) << slot % 64 : UINT64_MAX;
}

static inline void state_note_aliased(State *state, uint64_t slots) {
    state->aliased_slots |= slots;
    EACH(Holding, holding, state->holdings)
        holding->aliased_slots |= slots;
}

static inline uint32_t state_size(const State *state) {
    return state->cells.count + state->fills.count + state->holdings.count + state->facts.count;
}

static inline Address cell_address(const Cell *cell) {
    return (Address){cell->base, cell->offset, cell->bits, cell->slot};
}

#endif
