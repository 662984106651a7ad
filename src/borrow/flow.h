/* One body as the borrow checker sees it: a graph of events on paths.
 *
 * The IR says how values are copied; a flow says what each copy means. `q = p` is a move, a
 * reborrow or a read, depending on the annotations. An event's number is its point in the program,
 * and a region is a set of points.
 */
#ifndef TENURE_BORROW_FLOW_H
#define TENURE_BORROW_FLOW_H

#include <glib.h>

#include "borrow/signature.h"
#include "report/finding.h"

enum { NO_REGION = UINT32_MAX, NO_SLOT = UINT32_MAX };

typedef struct Path Path;

/* The regions of a value: consecutive ones, or inside a struct one and the same. */
typedef struct {
    uint32_t first; /* NO_REGION behind an unannotated pointer */
    uint32_t stride;
} Regions;

typedef enum {
    VARIABLE_LOCAL,
    VARIABLE_PARAMETER,
    VARIABLE_RESULT,
    VARIABLE_GLOBAL,
    VARIABLE_TEMPORARY,
    VARIABLE_COLLECTED, /* all collected objects, as one place */
} VariableKind;

/* What a place holds after it was written. */
typedef enum {
    CONTENT_FULL,    /* everything has a value, and owners may own */
    CONTENT_EMPTY,   /* NULL, or all zero */
    CONTENT_CARRIED, /* what the last move took */
    CONTENT_LENT,    /* an exclusive borrow of the owner that was lent last */
    CONTENT_FRESH,   /* an owner of memory that has no value yet */
    CONTENT_ZEROED,  /* an owner of memory that is all zero */
    CONTENT_OPAQUE,  /* an owner of memory of which nothing is known */
    CONTENT_UNKNOWN, /* left to inference */
    CONTENT_NONE,    /* no value */
} Content;

typedef struct {
    uint32_t number;
    VariableKind kind;
    const char *name; /* of a temporary: the function that returned it, or NULL */
    Span span;
    Path *root;
    const Slot *slot;    /* of a parameter */
    Content content;     /* of a temporary */
    uint64_t block_size; /* of memory without a value, when that is a constant */
    bool may_leak;       /* an unannotated function's result: inference answers for it */
    bool is_trusted;     /* from libc or libtenure, so that --strict believes casts and pointers */
    const Shape *real_target; /* what such a `void *` points to, when that is known */
    bool is_rvalue;           /* an unnamed value, which C keeps only until its expression ends */
    bool is_blank;            /* a block that one of libtenure's macros is about to fill */
    bool is_thread_local, is_addressed;
    const char *cleanup;    /* the name of its cleanup function, or NULL */
    bool is_only_collected; /* a temporary, whose type has lost that mark to `?:` */
    bool is_alias;          /* an unannotated pointer, which has a region all the same */
    uint32_t *events;       /* the numbers of those that touch it, in order */
    uint32_t event_count;
} Variable;

typedef enum {
    STEP_ROOT,
    STEP_FIELD,
    STEP_DEREF,
    STEP_ELEMENT, /* any element of an array, or any neighbour of a pointer's target */
    STEP_CAST,    /* the same memory as another type; union members too */
} Step;

/* The weakest pointer on the way from the variable. Owners do not weaken. */
typedef enum { REACH_OWNED, REACH_EXCLUSIVE, REACH_SHARED, REACH_RAW } Reach;

/* A place, with no regard to which element. The paths of a variable form a tree. */
struct Path {
    Path *parent, *first_child, *sibling;
    Variable *variable;
    const Shape *shape;
    const Field *field;
    Regions regions;
    Step step;
    Reach reach;
    uint32_t depth;
    bool has_state;  /* moves.c follows it: it holds something annotated, and is one place */
    bool is_counted; /* it lies in an Rc or Arc, which others share */
    bool is_status;  /* its value decides a conditional transfer */
    uint32_t slot, slot_end; /* its state, and those of the paths below it */
};

typedef enum {
    EVENT_NOTHING,
    EVENT_PEEK, /* looks at a pointer, not at its target */
    EVENT_READ,
    EVENT_SHARE, /* borrows; with a region, that is a loan */
    EVENT_LEND,  /* the same, exclusively */
    EVENT_ALIAS, /* a loan to an unannotated local, which only destroying the path breaks */
    EVENT_MOVE,
    EVENT_WRITE,
    EVENT_UPDATE, /* changes it in place: a pointer stays within its target */
    EVENT_SET,    /* changes only what moves.c knows */
    EVENT_STIR,   /* changes an owner behind an unannotated pointer: only aliases mind */

    EVENT_DROP, /* its cleanup function runs */
    EVENT_DEAD,
    EVENT_ASSUME, /* `path OPERATOR constant` holds from here on */
    EVENT_JUMP,   /* a call that may leave by longjmp, or end the thread */
    EVENT_RETURN,
} EventKind;

static inline bool event_kind_changes(EventKind kind) {
    return kind == EVENT_LEND || kind == EVENT_MOVE || kind == EVENT_WRITE || kind == EVENT_UPDATE;
}

typedef struct {
    uint8_t kind;              /* EventKind */
    uint8_t content;           /* Content, for WRITE and SET */
    uint8_t operation;         /* Operator, for ASSUME and `is_comparison` */
    bool ignores_content : 1;  /* what the path holds need not have a value */
    bool empties : 1;          /* a move that leaves zeroes behind */
    bool frees_only_block : 1; /* `free`, or growth: what the target owns is not released */
    bool replaces : 1;         /* a SET that stands for a write: what was owned is lost */
    bool destroys : 1;         /* libtenure frees or moves what the path owns */
    bool overwrites : 1;       /* a loan to a `tn_out` that is sure to be filled */
    bool is_zero_resize : 1;   /* a move that `realloc` makes only if its size is 0 */
    bool is_constant : 1;      /* a write of `constant` */
    bool is_comparison : 1;    /* a write of `source OPERATOR constant` */
    bool is_decision : 1;      /* an assumption that picks a conditional transfer's outcome */
    bool is_by_call : 1;
    bool opens_heap : 1, closes_heap : 1; /* a collected one, or it may */
    uint32_t region;
    uint32_t node;
    uint32_t step;           /* the number of its statement, or exit */
    EvaluationId evaluation; /* where it lies among unordered operands */
    Path *path;
    union {
        const Path *source; /* of a write to a status; of an access to all collected objects, the
                               one meant */
        const char *name;   /* of the callee, for JUMP */
    };
    int64_t constant;
    Span span;
} Event;

/* A run of events, which ends with NOTHING or RETURN. The first node is the entry. */
typedef struct {
    uint32_t first, last;
    Rows successors, predecessors; /* in Flow.neighbours */
} Node;

typedef struct {
    uint32_t from, to;
} Edge;

typedef struct {
    uint32_t longer, shorter;
    uint32_t event; /* the one that asks for it */
} Outlives;

/* A region is live from `first` to `last`, both included. */
typedef struct {
    uint32_t region, first, last;
} Stretch;

/* An evaluation of the IR, and the events that lie in it. */
typedef struct {
    const Evaluation *row;
    uint32_t depth, outermost;
    uint32_t first, end; /* of an outermost one; others may lie between */
    uint32_t last_call;  /* a point, or 0 */
} Extent;

typedef struct Flow {
    Pool *pool;
    const Shapes *shapes;
    const Unit *unit;
    const char *function;
    bool is_strict;
    const Signature *signature;        /* its regions are the first, and are live everywhere */
    const struct Description *dropped; /* the type whose drop function this is, or NULL */
    Report *report;                    /* NULL: nothing is said */
    GHashTable *said;                  /* so that one mistake is reported once */
    GPtrArray *variables;
    GArray *events, *nodes, *edges, *outlives, *stretches;
    uint32_t *neighbours;
    Extent *extents; /* by EvaluationId */
    uint32_t region_count;
    uint32_t error_count;
} Flow;

static inline Event *flow_event(const Flow *flow, uint32_t number) {
    return &g_array_index(flow->events, Event, number);
}

static inline Node *flow_node(const Flow *flow, uint32_t number) {
    return &g_array_index(flow->nodes, Node, number);
}

static inline Variable *flow_variable(const Flow *flow, uint32_t number) {
    return g_ptr_array_index(flow->variables, number);
}

static inline uint32_t region_at(Regions regions, uint32_t which) {
    return regions.first == NO_REGION ? NO_REGION : regions.first + which * regions.stride;
}

/* Groups `count` items by key: the items of key k are order[starts[k]] to order[starts[k+1] - 1],
 * as they came. Item i's key is the uint32_t at `keys + i * stride` bytes. */
typedef struct {
    uint32_t *starts, *order;
} Groups;
Groups group_by_key(Pool *pool, const void *keys, size_t stride, uint32_t count,
                    uint32_t key_count);

void flow_open(Flow *flow);
void flow_close(Flow *flow);

/* Empties it for the next body. The caller resets the pool. */
void flow_clear(Flow *flow);

/* Links the nodes and lists each variable's events, once lowering is done. */
void flow_finish(Flow *flow);

uint32_t flow_new_regions(Flow *flow, uint32_t count);

/* Where the variable's first event at or after `point` stands in its list. */
uint32_t variable_seek(const Variable *variable, uint32_t point);

/* The nearest event after (or before) `point` that `matches`, or NULL. */
typedef bool (*EventTest)(const Event *event, const void *context);
const Event *flow_search(const Flow *flow, uint32_t point, bool is_forward, EventTest matches,
                         const void *context);

/* The same, but no way goes on past an event that `stops`. */
const Event *flow_search_until(const Flow *flow, uint32_t point, bool is_forward, EventTest matches,
                               EventTest stops, const void *context);

/* The analyses, in the order that they must run. */
void check_moves(Flow *flow);
void check_loans(Flow *flow);
void check_heap_lives(Flow *flow);
void check_unset_pointers(Flow *flow);

#endif
