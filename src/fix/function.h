/* One function as a patch sees it: what it does, step by step, beside how it is written.
 *
 * An item is a statement of the IR, or a block's branch or return. A step leads from one item to
 * the next. A site is a place in the text where a statement could be added, with the steps on which
 * that statement would run.
 */
#ifndef TENURE_FIX_FUNCTION_H
#define TENURE_FIX_FUNCTION_H

#include "fix/syntax.h"
#include "graph/flow.h"
#include "infer/infer.h"
#include "link/calls.h"

/* What patches for one program have in common. */
typedef struct {
    const Program *program;
    const Inference *inference;
    CallGraph *graph;
    Sources *sources;
    Pool *pool;
    GHashTable *functions; /* Entity -> Function */
    GHashTable *nulls;     /* the Local of a parameter -> whether it may be NULL */
    unsigned null_depth;
    GHashTable *holders;    /* Slot -> the answer of sole_holder_maker */
    GHashTable *calls;      /* a call_identity -> the answer of calls_of */
    GHashTable *precedents; /* a question about the callers of a function -> its answer */
    GHashTable *cleanups;   /* each Entity that a `cleanup` attribute names */
} Workshop;

Workshop workshop_open(const Program *program, const Inference *inference, Sources *sources);
void workshop_close(Workshop *workshop);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workshop, workshop_close)

typedef struct {
    const Statement *statement; /* NULL for a block's exit */
    const Block *block;         /* NULL for item 0, which is the function's entry */
    Position at;                /* 0 in another file */
    uint32_t starts;            /* the block's position in the flow, if this is its first item */
    Rows steps;                 /* from here, in the order of the block's successors */
} Item;

typedef struct {
    uint32_t from, to;
} Step;

typedef struct {
    Workshop *workshop;
    Pool *pool;
    const Entity *entity;
    const Unit *unit;
    const Body *body;
    const char *file;
    Flow flow;
    Item *items;
    Step *steps;
    uint32_t item_count, step_count;
    const char **spellings; /* by place, from the body's first; NULL for one through a temporary */
    PlaceId *addresses;     /* by local: the place whose address a temporary holds */
    FunctionSyntax syntax;  /* without a body when the text could not be read */
} Function;

#define EACH_ITEM(item, function)                                                                  \
    for (const Item *item = (function)->items; item < (function)->items + (function)->item_count;  \
         item++)

/* NULL for an entity without a usable body. */
const Function *function_of(Workshop *workshop, const Entity *entity);

/* The function in whose text this lies, or NULL. Its name may be NULL when it is not known. */
const Function *function_at(Workshop *workshop, Location where, const char *name);

/* The function that a statement calls by name, or NULL. */
static inline const Entity *function_callee(const Function *caller, const Statement *call) {
    return called_entity(caller->entity->module, call);
}

static inline Position span_position(Span span) {
    return position_at(span.line, span.column);
}

/* As C writes it, such as `list->head`; or NULL. */
static inline const char *function_spelling(const Function *function, PlaceId place) {
    return place.index ? function->spellings[place.index - function->body->places.first] : NULL;
}

/* The place whose address the operand is, or none. */
PlaceId function_address(const Function *function, Operand operand);

/* The local that the name means at a position, or RESULT_LOCAL. */
LocalId function_local(const Function *function, const char *name, Position at);

/* The first of the items within a statement that is of this kind, or NULL. */
const Statement *function_first(const Function *function, const Syntax *statement,
                                StatementKind kind);

/* The statement that gives an assignment its value: the nearest above, through copies of locals. */
const Statement *function_source(const Function *function, const Item *assignment);

/* Does the statement set the function's result (`output` is -1), or what that parameter points to?
 */
bool function_hands_over(const Function *function, const Statement *statement, int output);

/* By item: can control come there after `start`? It goes no further than those that `stops` marks,
 * which may be NULL. */
bool *tn_own function_reach(const Function *function, const Item *start, const bool *stops);

bool function_has_items(const Function *function, const Syntax *statement);

/* Is it a simple statement that declares nothing, and that hides no jump or return in a macro? */
bool function_is_plain(const Function *function, const Syntax *statement);

typedef struct {
    const Syntax *statement;
    bool is_after; /* the statement, and not before it */
    const uint32_t *steps;
    uint32_t step_count; /* 0: there is no such site, or its steps cannot be told */
    bool is_else;        /* a new `else` of the statement */
} Site;

static inline bool site_has_step(Site site, uint32_t step) {
    for (uint32_t i = 0; i < site.step_count; i++)
        if (site.steps[i] == step)
            return true;
    return false;
}

Site site_before(const Function *function, const Syntax *statement);
Site site_after(const Function *function, const Syntax *statement);

Site site_else(const Function *function, const Syntax *statement);

/* Before a macro such as `NEED(n > 0);`, on the way to the `return` within it. The site holds only
 * when the condition does, which a patch must therefore repeat. */
Site site_in_macro(const Function *function, const Syntax *statement, const char **condition);

/* After a `return` has worked out its value. */
Site site_leaving(const Function *function, const Syntax *statement);

static inline bool item_is_call(const Item *item) {
    return item->statement && item->statement->kind == STATEMENT_CALL;
}

static inline bool item_is_return(const Item *item) {
    return !item->statement && item->block && item->block->exit == EXIT_RETURN;
}

/* In the function's own unit; NULL past its last parameter. */
const Type *parameter_type(const Entity *function, uint32_t index);

/* NULL unless the type is a pointer. */
const Type *pointee(const Unit *unit, const Type *type);

static inline bool points_to(const Unit *unit, const Type *type, const char *tag) {
    const Type *target = pointee(unit, type);
    return target && g_str_equal(unit_string(unit, target->name), tag);
}

/* Either may be NULL. */
bool is_same_record(const Unit *a_unit, const Type *a, const Unit *b_unit, const Type *b);

/* The local that a place is, or is a part of; NULL behind a pointer, and for a global. */
const Place *place_variable(const Unit *unit, PlaceId id);

static inline Operand call_argument(const Unit *unit, const Statement *call, uint32_t index) {
    return unit->arguments[call->arguments.first + index].value;
}

#endif
