/* Lowering a body from the IR to a flow.
 *
 * The IR's temporaries have no annotations, and what `t = &x` or `t = p` means depends on where `t`
 * goes. So a temporary that is assigned once only stands for its value, and the borrow or move
 * happens where it is used. That is also what makes `push(&v, v.length)` legal.
 */
#ifndef TENURE_BORROW_LOWER_H
#define TENURE_BORROW_LOWER_H

#include "borrow/callees.h"
#include "borrow/complain.h"
#include "borrow/path.h"

typedef enum {
    VALUE_PLAIN, /* a number, or a pointer from nowhere known */
    VALUE_CONSTANT,
    VALUE_LITERAL, /* a string */
    VALUE_STATIC,  /* other memory that is never released */
    VALUE_FUNCTION,
    VALUE_PLACE,   /* what `path` holds */
    VALUE_ADDRESS, /* of `path` */
    VALUE_TEST,    /* `path OPERATION constant`, of a status */
} ValueKind;

typedef struct {
    ValueKind kind;
    Path *path;
    PlaceId place; /* that `path` came from */
    int64_t constant;
    Operator operation;
    const Entity *function;
    bool is_vague; /* an address that inference gave: it may be the start of its block */
} Value;

typedef struct {
    Variable *variable; /* made on first use */
    bool is_temporary;  /* unnamed, or one of libtenure's macros named it */
    bool is_inferred;   /* a temporary that the user named: tn_each's, in strict code */
    bool needs_storage; /* it cannot just stand for its value */
    bool may_be_owner;  /* a call that returns an owner assigns it */
    bool is_addressed;
    bool is_status;
    uint32_t assignments, defined_at, last_used_at; /* in Lowering.statements */
    Role demand;                                    /* what its user needs it to be */
    const Shape *demanded_shape;                    /* or NULL, when only the role is known */
    Value value;
    uint32_t finished; /* the first event after those that computed it */
} LocalFacts;

typedef struct {
    Flow *flow;
    Callees *callees;
    const Module *module;
    const Body *body;
    LocalFacts *locals;
    uint32_t *blocks; /* the reachable ones, in reverse postorder */
    uint32_t block_count;
    const Statement **statements; /* in that order */
    uint32_t statement_count;
    GHashTable *globals; /* Variable, by SymbolId */
    GHashTable *heirs;   /* Path, by the temporary that was moved there */

    uint32_t at;          /* the statement being lowered */
    uint32_t block;       /* that it is in */
    uint32_t block_end;   /* of its block */
    uint32_t first_event; /* of that statement */
    uint32_t step;        /* counts the exits too */
    EvaluationId evaluation;
    Span span;
    bool is_unsafe;
    const Path *just_moved; /* by tn_move, whose memset follows */
    GArray *handlers;       /* the nodes that follow a setjmp */
    Path *collected;        /* stands for all collected objects; made on first use */
    const Variable *heap;   /* the parameter whose collected heap the body works on */
    bool passes_context;    /* the `self` of a trait object goes where it is meant to */
} Lowering;

/* lower.c */
/* Gives the first event after a call of setjmp, or UINT32_MAX. */
uint32_t lower_body(Flow *flow, Callees *callees, const Entity *function);
uint32_t begin_node(Lowering *lowering);
uint32_t end_node(Lowering *lowering);
void add_edge(Lowering *lowering, uint32_t from, uint32_t to);

/* temporaries.c */
void study_locals(Lowering *lowering);
const Shape *storage_shape(Lowering *lowering, LocalId id, Value first);

/* Is the place assigned again before anything could see that it was moved out of? */
bool is_refilled_at_once(const Lowering *lowering, PlaceId place);

/* access.c */
Event *emit(Lowering *lowering, EventKind kind, Path *path);

/* Emits an access and applies the rules that need no analysis. NULL when the path lies behind an
 * unannotated pointer, where nothing is followed. */
Event *touch(Lowering *lowering, EventKind kind, Path *path);
void reject_unproved(Lowering *lowering, const char *message, const char *help);

/* order.c */
/* Of a temporary that is used now, against all that happened since it was computed. */
void check_order(Lowering *lowering, const LocalFacts *temporary);
/* Of an operand that the present statement reads, against the others. */
void check_operand_order(Lowering *lowering, uint32_t position, Value value);
void check_subscript_order(Lowering *lowering, Operand subscript, const Path *element);
/* Of the two sides of an assignment, whose store is emitted next. */
void check_store_order(Lowering *lowering, const Path *target, Value value);

/* encapsulation.c */
void check_encapsulation(Lowering *lowering, EventKind kind, const Path *path);
bool is_being_built(const Path *path);
void check_guard_value(Lowering *lowering, const Path *path, Value value);

/* heaps.c */
bool is_in_collected_object(const Lowering *lowering, const Path *path);
Event *touch_collected(Lowering *lowering, EventKind kind, const Path *path);
void reject_move_from_collected(Lowering *lowering, const Path *path);
void emit_collection(Lowering *lowering, const Statement *call);
/* Notes that what the path owns may be released, in case that is a heap. */
void emit_closing(Lowering *lowering, const Path *path);
void check_one_heap(Lowering *lowering, Value argument);
void emit_opening(Lowering *lowering, const Entity *callee, const Signature *signature);

/* callbacks.c */
/* Is it a function from a trait object's table? */
bool is_method(Value value);

/* nonzero.c */
/* Is the unsigned operand above zero whenever the present statement runs? */
bool is_nonzero(const Lowering *lowering, Operand operand);

/* values.c */
Variable *local_variable(Lowering *lowering, LocalId id, const Shape *shape);
void follow_if_alias(Lowering *lowering, Variable *variable);
Path *resolve_place(Lowering *lowering, PlaceId id);
Value resolve_operand(Lowering *lowering, Operand operand);
Path *value_target(Lowering *lowering, Value pointer, const Shape *shape);
void read_value(Lowering *lowering, Value value);

/* transfer.c */
typedef struct {
    bool empties, frees_only_block, ignores_content; /* as in Event */
    bool is_stored; /* and not passed: a borrow that its new type hides must then be static */
} Manner;

/* Moves, borrows or copies the value, as `shape` asks, into `regions`. */
Content take_value(Lowering *lowering, Value value, const Shape *shape, Regions regions,
                   Manner manner);
void check_cast(Lowering *lowering, const Path *source, const Shape *to, bool may_write);
void check_collected_value(Lowering *lowering, Value value, const Shape *wanted);
void complain_of_element(Lowering *lowering, const Path *element);
void move_out(Lowering *lowering, Value value, Manner manner);

/* The value goes where there is no annotation, and may be kept there. */
void let_go(Lowering *lowering, Value value);
/* The same, for one that was read already. */
void lose_track_of(Lowering *lowering, Value value);
/* Ends an unnamed struct, once the address of an array in it has been used. */
void end_rvalue(Lowering *lowering, Value value);
void assign(Lowering *lowering, PlaceId target, Value value);
void require_outlives(Lowering *lowering, uint32_t longer, uint32_t shorter);
void keep_live(Lowering *lowering, Regions regions, uint32_t count, uint32_t first);
void check_function_value(Flow *flow, Span span, const Signature *given, const Signature *wanted);

/* destructions.c */
/* Emits what the callee may grow, clear or drop in `target`, which it gets as that parameter. */
void emit_destructions(Lowering *lowering, const Entity *callee, uint32_t parameter, Path *target);

/* calls.c */
void lower_call(Lowering *lowering, const Statement *statement);
const Signature *signature_of_call(Lowering *lowering, const Statement *statement);
ParameterRole inferred_role(const Lowering *lowering, const Statement *statement, uint32_t which);

static inline const Unit *lowering_unit(const Lowering *lowering) {
    return lowering->module->unit;
}

static inline const Shape *type_shape(const Lowering *lowering, TypeId type) {
    return shape_of(lowering->callees->shapes, lowering->module, type);
}

static inline uint32_t next_point(const Lowering *lowering) {
    return lowering->flow->events->len;
}

static inline PlaceId place_in(Operand operand) {
    return operand.kind == OPERAND_PLACE ? operand.place : (PlaceId){0};
}

/* The facts of the place, if it is a bare local. */
static inline LocalFacts *local_at(const Lowering *lowering, PlaceId id) {
    const Place *place = unit_place(lowering_unit(lowering), id);
    return id.index && place->kind == PLACE_LOCAL ? &lowering->locals[place->local.index] : NULL;
}

static inline bool stands_for_value(const LocalFacts *local) {
    return local && local->is_temporary && !local->needs_storage;
}

static inline bool must_prove(const Lowering *lowering) {
    return lowering->flow->is_strict && !lowering->is_unsafe;
}

#endif
