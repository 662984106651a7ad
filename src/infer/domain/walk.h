/* The analysis of one function. Everything in it dies with its pool. */
#ifndef TENURE_INFER_DOMAIN_WALK_H
#define TENURE_INFER_DOMAIN_WALK_H

#include "graph/flow.h"
#include "infer/domain/summary.h"
#include "model/model.h"
#include "ownership/holders.h"
#include "ownership/usage.h"

/* A cycle of calls is summarised this many times, each from the summaries of the time before. */
enum { PASSES = 4 };

/* A long function in a cycle costs most and its summary tells least, so it gets two passes: a
 * sketch, with few paths kept apart, and then the real one. */
static inline bool routine_is_sketched(const Routine *routine) {
    enum { MANY_BLOCKS = 150 };
    return routine->cycle_size && routine->function &&
           routine->function->body->blocks.count > MANY_BLOCKS;
}

/* How the paths of the whole program treat a field or global. */
typedef enum {
    EVIDENCE_GIVEN = 1,      /* it gets a new object */
    EVIDENCE_RELEASED = 2,   /* what it holds is released */
    EVIDENCE_LENT = 4,       /* it gets a pointer to something that lives elsewhere */
    EVIDENCE_SHARED = 8,     /* a new object in it is stored somewhere else too */
    EVIDENCE_COPIED = 16,    /* it gets a pointer of unknown origin */
    EVIDENCE_TORN = 32,      /* it is emptied for good while its object lives on */
    EVIDENCE_BORN = 64,      /* it gets a new object when its own object is made */
    EVIDENCE_HANDED = 128,   /* what it holds is stored elsewhere, or returned */
    EVIDENCE_ELEMENTS = 256, /* the array that it points to gets new objects */
    EVIDENCE_RESIZED = 512,
    EVIDENCE_LASTS = 1024, /* a new object is still in it when a function returns */
} Evidence;

/* What all walks share. Only `summaries` and `evidence` change, and never what a walk may read. */
typedef struct {
    const Program *program;
    const CallGraph *graph;
    const Usage *usage;
    const EffectTable *effect_table;
    const Models *models;
    const Model **model_of;              /* by entity */
    const Summary *(*summaries)[PASSES]; /* by routine */
    _Atomic uint16_t *evidence;          /* by slot */
    Holders holders;                     /* only once the walks are done */
} Knowledge;

/* A state at a return, with the locals gone. */
typedef struct Exit {
    State *state;
    const Span *span;
    struct Exit *next;
} Exit;

/* An object whose contents some turn of a running loop took. */
typedef struct Sweep {
    const Term *object;
    Slot slot; /* from which, in anything that it leads to; 0 for any of its own */
    struct Sweep *earlier;
} Sweep;

typedef struct {
    const Knowledge *knowledge;
    const Program *program;
    const Routine *routine;
    unsigned pass;
    const Entity *function; /* for a choice between functions, the first of them */
    const Module *module;
    const Unit *unit;
    const Body *body; /* NULL for a choice */
    Pool *pool;
    Terms terms;
    States states;
    Flow flow;
    const Term **locals; /* their addresses, once needed */

    /* Where we are. A stamp is used for one statement on one visit, in all the states there. */
    const Node *node;
    const Statement *statement; /* NULL at the end of a block */
    const Span *span;
    const char *callee;
    const SlotSet *callee_takes; /* NULL when no summary is in use */
    const Site *site;
    uint32_t stamp, turn_stamp, loop_depth;
    uint32_t first_loop_term; /* terms with a lower id were made before the outermost loop */
    uint32_t mark;
    uint64_t steps;

    SlotSet disturbs, takes; /* as in a summary */
    SlotSet forgotten;       /* slots of which a cell was dropped */
    Sweep *sweeps;
    Exit *exits;
    struct Candidate *candidates;
    struct Disposal *disposals;
    bool is_impure;
    bool clears_cause;  /* it has set `errno` to zero */
    bool opens_handles; /* it reads the pointer in one */
    bool has_dropped_paths;
    bool may_end_process;
} Walk;

static inline const Type *walk_type(const Walk *walk, TypeId id) {
    return unit_type(walk->unit, id);
}

static inline const Local *walk_declaration(const Walk *walk, uint32_t local) {
    return body_local(walk->unit, walk->body, (LocalId){local});
}

/* Findings do not speak of the variables inside libtenure's macros. */
static inline bool is_users_name(const char *name) {
    return name && *name && !g_str_has_prefix(name, "tn_");
}

static inline const Term *walk_local(Walk *walk, uint32_t local) {
    if (!walk->locals[local]) {
        walk->locals[local] = term_leaf(&walk->terms, TERM_LOCAL, local);
        if (walk->body)
            term_notes(walk->locals[local])->name =
                unit_string(walk->unit, walk_declaration(walk, local)->name);
    }
    return walk->locals[local];
}

/* Narrows the place to a part of the statement, or widens it again. */
static inline void walk_point_at(Walk *walk, const Span *span) {
    walk->span = span;
    walk->site = NULL;
}

static inline void walk_move_to(Walk *walk, const Statement *statement, const Span *span) {
    walk_point_at(walk, span);
    walk->statement = statement;
    walk->callee = NULL;
    walk->callee_takes = NULL;
    walk->stamp++;
}

/* Here, or at `inner` within the call that is here. */
static inline const Site *walk_site(Walk *walk, const Site *inner) {
    if (!walk->body)
        return inner;
    if (!walk->site || walk->site->inner != inner || walk->site->callee != walk->callee) {
        Site site = {walk->function, walk->span, walk->callee, inner};
        walk->site = pool_copy(walk->pool, &site, sizeof site);
    }
    return walk->site;
}

/* A number for a new term: the same in every state at this statement. */
static inline int64_t walk_key(const Walk *walk, uint32_t which) {
    return (int64_t)walk->stamp << 24 | which;
}

static inline int64_t key_stamp(int64_t key) {
    return key >> 24;
}

static inline uint32_t key_which(int64_t key) {
    return key & 0xffffff;
}

static inline Holding *walk_hold(Walk *walk, State *state, const Term *object) {
    return state_hold(&walk->states, state, object);
}

static inline void walk_add_evidence(const Walk *walk, Slot slot, Evidence evidence) {
    _Atomic uint16_t *known = &walk->knowledge->evidence[slot];
    if (slot && (*known & evidence) != evidence)
        *known |= evidence;
}

/* NULL for a callee in the same cycle that the first pass has not come to. */
static inline const Summary *walk_summary_of(const Walk *walk, const Routine *callee) {
    const Summary *const *passes = walk->knowledge->summaries[callee->number];
    if (callee->cycle != walk->routine->cycle)
        return passes[PASSES - 1];
    if (callee->number < walk->routine->number)
        return passes[walk->pass];
    return walk->pass ? passes[walk->pass - 1] : NULL;
}

#endif
