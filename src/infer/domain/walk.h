/* The analysis of one function. Everything in it dies with its pool. */
#ifndef TENURE_INFER_DOMAIN_WALK_H
#define TENURE_INFER_DOMAIN_WALK_H

#include "base/index_map.h"
#include "graph/flow.h"
#include "infer/domain/losses.h"
#include "infer/domain/summary.h"
#include "model/model.h"
#include "ownership/table.h"
#include "ownership/usage.h"
#include "ownership/values.h"

/* A cycle of calls is summarised this many times, each from the summaries of the time before. */
enum { PASSES = 4 };

/* A long function in a cycle costs most and its summary tells least, so it gets two passes: a
 * sketch, with few paths kept apart, and then the real one. */
static inline bool routine_is_sketched(const Routine *routine) {
    enum { MANY_BLOCKS = 150 };
    return routine->cycle_size && routine->function &&
           routine->function->body->blocks.count > MANY_BLOCKS;
}

/* What all walks share. Only `summaries` changes, and never what a walk may read. */
typedef struct {
    const Program *program;
    const CallGraph *graph;
    const Usage *usage;
    const EffectTable *effect_table;
    const Models *models;
    const Model **model_of;              /* by entity */
    const Summary *(*summaries)[PASSES]; /* by routine */
    /* Only once every function is summarised. */
    const OwnershipTable *table;
    const Observations *observations; /* by routine */
    const Values *values;
    const uint32_t *costs; /* by routine: the steps that its walk took */
    IndexMap *consulted;   /* see knowledge_consult; or NULL */
} Knowledge;

/* What the search for one function's faults may look up, far from that function. */
typedef enum {
    DEPENDS_ON_BODY,    /* of a routine, with the summaries and costs of its callees */
    DEPENDS_ON_CALLERS, /* of a routine, with their costs, the values they pass, and its evidence */
    DEPENDS_ON_ENTRY,   /* of a slot in the table: its evidence and witnesses */
    DEPENDENCY_KINDS,
} DependencyKind;

/* Stored faults hold for as long as all that was consulted is unchanged, so each look-up of a
 * dependency must come by here. See cache/dependencies.h. */
static inline void knowledge_consult(const Knowledge *knowledge, DependencyKind kind,
                                     uint32_t number) {
    if (knowledge->consulted)
        index_map_put(knowledge->consulted, 1 + (uint64_t)number * DEPENDENCY_KINDS + kind, 1);
}

static inline const Ownership *knowledge_entry(const Knowledge *knowledge, Slot slot) {
    knowledge_consult(knowledge, DEPENDS_ON_ENTRY, slot);
    return &knowledge->table->slots[slot];
}

typedef enum {
    STAGE_SUMMARY, /* callees first, for the summary and the evidence */
    STAGE_SEARCH,  /* again, with the ownership table, for candidates */
    STAGE_REPLAY,  /* no paths are joined, and the callees that matter are inlined */
} Stage;

typedef struct {
    uint32_t width;  /* how many paths are followed side by side */
    uint32_t depth;  /* of inlining */
    IndexMap wanted; /* the spans of calls that candidates lead through; functions to inline */
    IndexMap frames; /* a function's number -> 1 + its row in `prepared` */
    GPtrArray *prepared;
    const Span *origin;      /* of the object in question; NULL for any */
    const struct Jump *jump; /* that the path at hand has taken, if the search tells them apart */
    bool has_objection;      /* an inlined callee has kept the object in question */
    bool is_partial;         /* a path that differs from all the others was dropped */
} Replay;

/* The function must have a body that could be lowered. */
static inline const Text *knowledge_text(const Knowledge *knowledge, const Entity *function) {
    uint32_t number = knowledge->graph->by_entity[function->number]->number;
    knowledge_consult(knowledge, DEPENDS_ON_BODY, number);
    return &knowledge->effect_table->texts[number];
}

/* A state at a return, with the locals gone. */
typedef struct Exit {
    State *state;
    const Span *span;
    const Node *node;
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
    Stage stage;
    Replay *replay;
    const Caller *caller; /* NULL unless the body is that of an inlined callee */
    int64_t first_local;  /* the number of this body's local 0 */
    uint64_t budget;      /* in steps */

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
    SlotSet taken_by_callees;
    SlotSet rewritten; /* by a callee, or at a place that is not followed */
    SlotSet forgotten; /* slots of which a cell was dropped */
    Sweep *sweeps;
    Exit *exits;
    const Exit *search_exits;
    GPtrArray *candidates;
    IndexMap known_candidates; /* what tells one apart -> 1 + its row */
    State **snapshot; /* where the candidates of one moment share a copy of the state; or NULL */
    GArray *observations; /* Observation */
    IndexMap observed;    /* a slot -> 1 + its row there */
    Ending *endings;
    Blame blame;
    bool tells_all_endings;
    struct Disposal *disposals;
    bool is_impure;
    bool has_leads;          /* to faults that only the table can tell */
    bool is_applying_writes; /* those of a summary */
    bool clears_cause;       /* it has set `errno` to zero */
    bool opens_handles;      /* it reads the pointer in one */
    bool has_dropped_paths;
    bool may_end_process;
} Walk;

static inline const Type *walk_type(const Walk *walk, TypeId id) {
    return unit_type(walk->unit, id);
}

static inline const Local *walk_declaration(const Walk *walk, uint32_t local) {
    return body_local(walk->unit, walk->body, (LocalId){local});
}

static inline const Term *walk_local(Walk *walk, uint32_t local) {
    if (!walk->locals[local]) {
        walk->locals[local] = term_leaf(&walk->terms, TERM_LOCAL, walk->first_local + local);
        if (walk->body && !walk->caller &&
            local_is_users(walk->unit, walk_declaration(walk, local)))
            term_notes(walk->locals[local])->name =
                unit_string(walk->unit, walk_declaration(walk, local)->name);
    }
    return walk->locals[local];
}

/* Is it a variable of the body at hand, and not of a function that it was inlined into? */
static inline bool walk_declares(const Walk *walk, const Term *object) {
    return object->kind == TERM_LOCAL && object->number >= walk->first_local &&
           object->number < walk->first_local + (walk->body ? walk->body->locals.count : 1);
}

static inline const Belief *walk_belief_at(const Walk *walk, const Statement *statement) {
    const Belief *all =
        walk->knowledge->effect_table
            ->beliefs[walk->knowledge->graph->by_entity[walk->function->number]->number];
    return &all[statement - &walk->unit->statements[walk->flow.statements.first]];
}

static inline const Belief *walk_belief(const Walk *walk) {
    return walk_belief_at(walk, walk->statement);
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
    walk->blame = (Blame){ENDING_STORED_AWAY, NULL, 0};
    walk->stamp++;
}

static inline void walk_move_to_exit(Walk *walk, const Exit *exit) {
    walk_move_to(walk, NULL, exit->span);
    walk->node = exit->node;
}

/* Here, or at `inner` within the call that is here, as seen from the function under analysis. */
const Site *walk_site(Walk *walk, const Site *inner);

/* The call in the function under analysis that we are inside of, or else where we are in it. */
Caller walk_outermost(const Walk *walk);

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

void walk_add_evidence(Walk *walk, Slot slot, Evidence evidence);

/* Until the next statement, or until the result is put back, this is why objects escape. */
static inline Blame walk_blame(Walk *walk, EndingKind kind, const Site *inner) {
    Blame outer = walk->blame;
    walk->blame = (Blame){kind, inner, 0};
    return outer;
}

/* Notes what became of a new object on this path. */
void walk_note_ending(Walk *walk, const Term *object, EndingKind kind, const Site *inner);

/* NULL for a callee in the same cycle that the first pass has not come to. */
static inline const Summary *walk_summary_of(const Walk *walk, const Routine *callee) {
    const Summary *const *passes = walk->knowledge->summaries[callee->number];
    if (callee->cycle != walk->routine->cycle || walk->stage != STAGE_SUMMARY)
        return passes[PASSES - 1];
    if (callee->number < walk->routine->number)
        return passes[walk->pass];
    return walk->pass ? passes[walk->pass - 1] : NULL;
}

#endif
