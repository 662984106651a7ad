#include "infer/execute/execute.h"

#include "infer/call/modelled.h"
#include "infer/call/offers.h"
#include "infer/call/presume.h"
#include "infer/checks/contents.h"
#include "infer/checks/fields.h"
#include "infer/domain/candidates.h"
#include "infer/domain/filled.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"
#include "infer/execute/dispatch.h"
#include "ownership/rules.h"

enum { SMALL_MASK = 0xffff };

static const Type *place_type(const Walk *walk, PlaceId id) {
    return walk_type(walk, unit_place(walk->unit, id)->type);
}

static bool is_cause(const Term *address) {
    return address->root->kind == TERM_LITERAL && address->root->detail == LITERAL_CAUSE;
}

/* Code that keeps `errno`, or returns it negated, has seen a call fail. */
static const Term *as_failure(Walk *walk, State *state, const Term *value) {
    bool is_negated = value->kind == TERM_BINARY && value->detail == OPERATOR_SUBTRACT &&
                      value->a == walk->terms.zero;
    const Term *read = is_negated ? value->b : value;
    if (read->kind != TERM_LOAD || !is_cause(read->a) || walk->clears_cause)
        return value;
    Range range = range_meet(range_of(state, value), is_negated ? range_between(INT64_MIN, -1)
                                                                : range_between(1, INT64_MAX));
    if (range_is_empty(range))
        return value;
    const Term *failure = term_leaf(&walk->terms, TERM_UNKNOWN, walk_key(walk, 0));
    state_set_fact(&walk->states, state, failure, range);
    return failure;
}

static void assign(Walk *walk, State *state, PlaceId target, const Term *value, Stepping stepping) {
    const Place *place = unit_place(walk->unit, target);
    if (walk_type(walk, place->type)->kind == TYPE_POINTER)
        term_as_pointer(value);
    Address address = locate(walk, state, target, true);
    walk->clears_cause |= value == walk->terms.zero && is_cause(address.base);
    value = as_failure(walk, state, value);

    store_value(walk, state, address, place->type, value, stepping);
}

/* Findings call a value by the first variable that held it. */
static void name_value(const Walk *walk, const State *state, PlaceId target) {
    const Place *place = unit_place(walk->unit, target);
    if (place->kind != PLACE_LOCAL || !walk->locals[place->local.index] ||
        !walk_declaration(walk, place->local.index)->name.index)
        return;
    const Handle *handle = walk_handle(walk, place->type);
    const Cell *cell = state_cell(state, walk->locals[place->local.index],
                                  handle ? (int32_t)handle->bit_offset : 0);
    if (cell && !walk->locals[place->local.index]->name) {
        term_notes(cell->value->root)->was_carried = true;
        term_notes(cell->value->root)->is_in_macro_variable = !walk->caller;
    } else if (cell && !cell->value->root->name && term_is_object(cell->value->root) &&
               !is_aggregate(walk, place->type) &&
               (cell->value == cell->value->root ||
                (cell->value->has_fresh && !cell->value->root->holder))) {
        term_notes(cell->value->root)->name =
            unit_string(walk->unit, walk_declaration(walk, place->local.index)->name);
    }
}

/* `p = p->next` after a call that may have released `p`: no loop is written so on purpose. */
static void check_advance(Walk *walk, State *state, const Statement *statement) {
    if (!walk->loop_depth || statement->a.kind != OPERAND_PLACE ||
        unit_place(walk->unit, statement->target)->kind != PLACE_LOCAL)
        return;
    const Place *link = unit_place(walk->unit, statement->a.place);
    while (link->kind == PLACE_FIELD)
        link = unit_place(walk->unit, link->base);
    if (link->kind != PLACE_DEREF || link->base.index != statement->target.index)
        return;
    const Term *node =
        evaluate(walk, state, &(Operand){OPERAND_PLACE, .place = statement->target})->root;
    if ((state_flags(state, node) & (HELD_AT_RISK | HELD_RELEASED)) == HELD_AT_RISK)
        propose_stale_use(walk, state, node, NULL);
}

static void copy(Walk *walk, State *state, const Statement *statement) {
    TypeId type = unit_place(walk->unit, statement->target)->type;
    if (!is_aggregate(walk, type)) {
        check_advance(walk, state, statement);
        assign(walk, state, statement->target, evaluate(walk, state, &statement->a), STEP_NONE);
        const Place *target = unit_place(walk->unit, statement->target);
        if (walk->replay && statement->a.kind == OPERAND_INTEGER && target->kind == PLACE_LOCAL) {
            Cell *cell = state_cell(state, walk_local(walk, target->local.index), 0);
            if (cell)
                cell->is_literal = true;
        }
    } else if (statement->a.kind == OPERAND_PLACE) {
        Address from = locate(walk, state, statement->a.place, true);
        copy_memory(walk, state, locate(walk, state, statement->target, true), from, walk->module,
                    walk_type(walk, type));
    } else {
        store_unknowns(walk, state, locate(walk, state, statement->target, true));
    }
}

/* The pointer with other low bits, which is no more NULL than it was. */
static const Term *somewhere_beside(Walk *walk, State *state, const Term *pointer) {
    const Term *beside = term_intern(&walk->terms, TERM_WITHIN, 0, walk_key(walk, 0),
                                     term_as_pointer(pointer->root), NULL);
    if (pointer->has_fresh && !range_has(range_of(state, pointer), 0))
        state_set_fact(&walk->states, state, beside, RANGE_NOT_ZERO);
    return beside;
}

static const Term *convert(Walk *walk, State *state, const Statement *statement) {
    const Type *to = place_type(walk, statement->target),
               *from = walk_type(walk, statement->a.type);
    const Term *value = evaluate(walk, state, &statement->a);
    if (to->kind == TYPE_FLOAT || from->kind == TYPE_FLOAT)
        return term_unknown(&walk->terms);
    const Term *tagged = value;
    while (to->kind == TYPE_POINTER && tagged->kind == TERM_BINARY &&
           tagged->detail >= OPERATOR_AND && tagged->detail <= OPERATOR_XOR)
        tagged = tagged->a;
    if (tagged != value && term_is_object(tagged->root))
        return somewhere_beside(walk, state, tagged);
    if (to->kind != TYPE_INTEGER || !to->size || to->size >= sizeof(int64_t))
        return value;
    /* A size is not meant to turn negative. A call may have returned a code of failure as one. */
    if (to->is_signed && from->kind == TYPE_INTEGER && !from->is_signed &&
        from->size == sizeof(size_t) && !value->is_pointer && !value->has_fresh &&
        range_of(state, value).high >= 0 &&
        (value->kind != TERM_UNKNOWN || value->detail == UNKNOWN_FORGOTTEN))
        assume_range(walk, state, value, range_between(0, INT64_MAX));
    int bits = (int)to->size * 8;
    if (value->kind == TERM_CONSTANT) {
        uint64_t high = (uint64_t)value->number << (64 - bits);
        return term_constant(&walk->terms, to->is_signed ? (int64_t)high >> (64 - bits)
                                                         : (int64_t)(high >> (64 - bits)));
    }
    return !to->is_signed && range_of(state, value).high < 0 ? term_unknown(&walk->terms) : value;
}

static bool is_held_by(const State *state, const Term *number, const Term *object) {
    EACH(const Cell, cell, state->cells)
        if (cell->base == object && cell->value == number && number->kind != TERM_CONSTANT)
            return true;
    return number->kind == TERM_LOAD && (number->a->root == object || number->source == object);
}

/* Arithmetic on a pointer's bits tags it or aligns it, and leaves it in its object. */
static const Term *compute(Walk *walk, State *state, const Statement *statement, const Term *a,
                           const Term *b) {
    Operator operation = statement->operation;
    /* The few largest unsigned values, which serve as codes of failure, are negative to us. */
    if (operation >= OPERATOR_GREATER && b->kind == TERM_CONSTANT && b->number < 0 &&
        !walk_type(walk, statement->b.type)->is_signed)
        return term_binary(&walk->terms, OPERATOR_AND, term_binary(&walk->terms, operation, a, b),
                           term_binary(&walk->terms, OPERATOR_LESS, a, walk->terms.zero));
    if (operation >= OPERATOR_EQUAL)
        return term_binary(&walk->terms, operation, a, b);
    /* A size is not meant to wrap around. */
    if (walk->replay && operation == OPERATOR_ADD &&
        !walk_type(walk, statement->a.type)->is_signed &&
        walk_type(walk, statement->a.type)->size == sizeof(int64_t) &&
        (a->kind == TERM_CONSTANT) != (b->kind == TERM_CONSTANT)) {
        const Term *size = a->kind == TERM_CONSTANT ? b : a;
        if ((size == a ? b : a)->number > 0 && !size->is_pointer && !size->has_fresh &&
            range_of(state, size).high >= 0)
            assume_range(walk, state, size, range_between(0, INT64_MAX));
    }
    if (operation == OPERATOR_SUBTRACT &&
        walk_type(walk, statement->b.type)->kind == TYPE_POINTER) {
        if (a->root != b->root)
            return term_intern(&walk->terms, TERM_UNKNOWN, UNKNOWN_DISTANCE, walk_key(walk, 0),
                               a->root, b->root);
        const Term *distance = term_intern(&walk->terms, TERM_BINARY, operation, 0, a, b);
        /* Nothing lies before the start of a new object. */
        if (b->kind == TERM_FRESH)
            state_set_fact(&walk->states, state, distance, range_between(0, INT64_MAX));
        return distance;
    }
    const Term *pointer = a->is_pointer                                     ? a
                          : b->is_pointer && operation != OPERATOR_SUBTRACT ? b
                                                                            : NULL;
    bool is_tag_test = operation == OPERATOR_AND && b->kind == TERM_CONSTANT && b->number >= 0 &&
                       b->number <= SMALL_MASK;
    /* A block may be kept as its distance from its owner. */
    if (operation == OPERATOR_SUBTRACT && a->root->kind == TERM_FRESH && a->is_pointer &&
        b->is_pointer && a->root != b->root)
        escape(walk, state, a);
    if (!pointer || is_tag_test || !term_is_object(pointer->root) ||
        (a->is_pointer && b->is_pointer && operation == OPERATOR_SUBTRACT))
        return term_binary(&walk->terms, operation, a, b);
    /* An offset that the object itself holds may lead to any other. */
    const Term *amount = pointer == a ? b : a;
    while (amount->kind == TERM_BINARY)
        amount = amount->a;
    if (operation == OPERATOR_ADD && is_held_by(state, amount->root, pointer->root))
        return term_unknown(&walk->terms);
    if (operation <= OPERATOR_SUBTRACT || (operation >= OPERATOR_AND && operation <= OPERATOR_XOR))
        return somewhere_beside(walk, state, pointer);
    escape(walk, state, pointer);
    return term_unknown(&walk->terms);
}

static Stepping stepping_of(const State *state, Operator operation, const Term *amount) {
    Range range = range_of(state, amount);
    if (operation == OPERATOR_OR && amount->kind == TERM_CONSTANT)
        return STEP_SET_BITS;
    if (operation > OPERATOR_SUBTRACT || (range.low < 0 && range.high > 0))
        return STEP_ANY;
    return (range.low >= 0) == (operation == OPERATOR_ADD) ? STEP_UP : STEP_DOWN;
}

static void calculate(Walk *walk, State *state, const Statement *statement) {
    const Term *a = evaluate(walk, state, &statement->a), *b = evaluate(walk, state, &statement->b),
               *value;
    if (statement->kind == STATEMENT_BINARY) {
        value = compute(walk, state, statement, a, b);
    } else {
        int64_t size =
            MAX((int64_t)walk_type(walk, walk_type(walk, statement->a.type)->target)->size, 1);
        /* What indexes a failed allocation crashes before it can lose anything. */
        state->is_impossible |= state->lacks_memory && a == walk->terms.zero;
        value = term_element(&walk->terms, term_as_pointer(a), b,
                             statement->operation == OPERATOR_SUBTRACT ? -size : size);
    }
    assign(walk, state, statement->target, value,
           statement->operation >= OPERATOR_EQUAL ? STEP_NONE
                                                  : stepping_of(state, statement->operation, b));
}

/* glibc declares the address of a socket as a union of pointers, which is passed as any of them. */
static const Type *transparent_pointer(const Walk *walk, const Type *type) {
    const Type *first = type->kind == TYPE_UNION && type->is_from_system && type->members.count
                            ? walk_type(walk, walk->unit->fields[type->members.first].type)
                            : NULL;
    return first && first->kind == TYPE_POINTER && first->size == type->size ? first : NULL;
}

static Actual make_actual(Walk *walk, State *state, const Operand *operand) {
    const Type *pointer = transparent_pointer(walk, walk_type(walk, operand->type));
    if (pointer && operand->kind == OPERAND_PLACE)
        return (Actual){load(walk, state, locate(walk, state, operand->place, true), true), pointer,
                        .pointee = walk_type(walk, pointer->target)};
    Actual actual = {.type = walk_type(walk, operand->type),
                     .is_handle = walk_handle(walk, operand->type)};
    actual.is_record =
        operand->kind == OPERAND_PLACE && type_is_record(actual.type) && !actual.is_handle;
    actual.value = actual.is_record
                       ? address_pointer(walk, locate(walk, state, operand->place, true))
                       : evaluate(walk, state, operand);
    if (actual.type->kind == TYPE_POINTER) {
        const Type *before =
            operand->kind == OPERAND_PLACE ? place_type(walk, operand->place) : actual.type;
        actual.pointee =
            walk_type(walk, (before->kind == TYPE_POINTER ? before : actual.type)->target);
    }
    return actual;
}

static bool is_among(const Routine *choice, const Term *pointer) {
    for (uint32_t i = 0; choice && pointer->kind == TERM_FUNCTION && i < choice->targets.count; i++)
        if (choice->targets.functions[i]->number == pointer->number)
            return true;
    return false;
}

static State *call_through_pointer(Walk *walk, State *state, const Statement *statement,
                                   Call *call) {
    const Term *pointer = evaluate(walk, state, &statement->a);
    const Routine *choice = calls_callee(walk->knowledge->graph, walk->module, statement);
    const Member *member =
        statement->a.kind == OPERAND_PLACE ? place_member(walk->module, statement->a.place) : NULL;
    if (member && models_of_member(walk->knowledge->models, member)) {
        walk->callee = member->name;
        return call_model(walk, state, call, models_of_member(walk->knowledge->models, member));
    }
    /* A library may name a function by a variable, as libxml2 does `xmlFree`. */
    if (pointer->kind == TERM_LOAD && pointer->a->kind == TERM_GLOBAL &&
        walk->knowledge->model_of[pointer->a->number]) {
        call->callee = walk->program->entities[pointer->a->number];
        return call_function(walk, state, call);
    }
    /* `if (hook) hook(p); else free(p);` where only users of the library could set the hook. */
    bool is_unset_hook = !choice && pointer->kind == TERM_LOAD && pointer->a->kind == TERM_GLOBAL &&
                         state_fact(state, pointer);
    if (pointer == walk->terms.zero || is_unset_hook) {
        state_discard(&walk->states, state);
        return NULL;
    }
    /* In a cycle, only the choice is sure to be summarised before us. */
    if (is_among(choice, pointer) &&
        (choice->cycle != walk->routine->cycle || walk->stage != STAGE_SUMMARY)) {
        call->callee = walk->program->entities[pointer->number];
        return call_function(walk, state, call);
    }
    walk->callee = member ? member->name : pointer->name;
    return choice ? call_routine(walk, state, call, choice) : call_unknown(walk, state, call);
}

/* Puts on the path which way the call went. */
static void note_outcome(Walk *walk, State *state, const Call *call, const State *all) {
    const Cell *result = call->target.base && !call->returns_record
                             ? state_cell(state, call->target.base, call->target.offset)
                             : NULL;
    Branch outcome = {.earlier = state->trail,
                      .function = walk->function,
                      .span = walk->span,
                      .callee = walk->callee,
                      .result = result ? range_of(state, result->value) : RANGE_ANY,
                      .tests_pointer = call->result_type->kind == TYPE_POINTER,
                      .stamp = walk->stamp,
                      .kind = BRANCH_OUTCOME};
    for (uint32_t i = 0; i < call->count; i++) {
        const Term *object = call->arguments[i].value->root;
        for (const State *other = all; other && state_flags(state, object) & HELD_OWNED;
             other = other->next) {
            if (!state_holding(other, object) ||
                (state_flags(other, object) & HELD_OWNED &&
                 state_count_holders(other, object) <= state_count_holders(state, object)))
                continue;
            outcome.tested = object;
            outcome.may_take = true;
        }
    }
    state->trail = pool_copy(walk->pool, &outcome, sizeof outcome);
}

static State *make_call(Walk *walk, State *state, const Statement *statement) {
    Actual few[16];
    Actual *actuals = statement->arguments.count <= G_N_ELEMENTS(few)
                          ? few
                          : POOL_NEW(walk->pool, Actual, statement->arguments.count);
    for (uint32_t i = 0; i < statement->arguments.count; i++) {
        const Argument *argument = &walk->unit->arguments[statement->arguments.first + i];
        walk_point_at(walk, argument->span.line ? &argument->span : &statement->span);
        actuals[i] = make_actual(walk, state, &argument->value);
        actuals[i].span = walk->span;
    }
    walk_point_at(walk, &statement->span);
    const Type *signature = walk_type(walk, statement->a.type);
    if (signature->kind == TYPE_POINTER)
        signature = walk_type(walk, signature->target);
    Call call = {.signature = signature,
                 .arguments = actuals,
                 .count = statement->arguments.count,
                 .result_type = walk_type(walk, signature->target),
                 .returns_record = is_aggregate(walk, signature->target)};
    for (uint32_t i = 0; i < call.count && signature->is_variadic; i++) {
        const Operand *value = &walk->unit->arguments[statement->arguments.first + i].value;
        call.prints_addresses |=
            value->kind == OPERAND_STRING && strstr(unit_string(walk->unit, value->string), "%p");
    }
    if (statement->target.index) {
        call.whole_target = locate(walk, state, statement->target, true);
        call.target = scalar_address(walk, call.whole_target,
                                     unit_place(walk->unit, statement->target)->type);
    }
    if (state->is_impossible)
        return state;
    State *after;
    if (statement->kind == STATEMENT_OPAQUE) {
        call.signature = walk_type(walk, (TypeId){0});
        call.returns_record = statement->target.index &&
                              is_aggregate(walk, unit_place(walk->unit, statement->target)->type);
        after = call_unknown(walk, state, &call);
    } else {
        call.callee = called_entity(walk->module, statement);
        contents_check_arguments(walk, state, &call);
        Loans loans = presume_loans(walk, state, &call);
        after = call.callee ? call_function(walk, state, &call)
                            : call_through_pointer(walk, state, statement, &call);
        for (State *each = after; each; each = each->next)
            each = presume_after(walk, each, &call, &loans);
    }
    for (State *each = after; each; each = each->next) {
        if (after->next && walk->stage != STAGE_SUMMARY && !walk->caller && walk->callee)
            note_outcome(walk, each, &call, after);
        if (walk->replay && !each->lacks_memory)
            offers_note(walk, each, &call, after);
        contents_check_release(walk, each, &call);
        fields_note_disposals(walk, each, &call);
        drop_forgotten(walk, each);
    }
    return after;
}

/* A list is a pointer to the next of the extra arguments. */
static void step_arguments(Walk *walk, State *state, const Statement *statement) {
    Address list = address_at(walk, evaluate(walk, state, &statement->a), POINTER_BITS, 0);
    if (statement->kind == STATEMENT_VA_START) {
        store(walk, state, list, term_leaf(&walk->terms, TERM_VARARGS, 0), STEP_NONE);
    } else if (statement->kind == STATEMENT_VA_COPY) {
        Address from = address_at(walk, evaluate(walk, state, &statement->b), POINTER_BITS, 0);
        store(walk, state, list, load(walk, state, from, true), STEP_NONE);
    } else {
        const Term *next = load(walk, state, list, true);
        store(walk, state, list, term_plus(&walk->terms, next, POINTER_BITS / 8), STEP_UP);
        if (!statement->target.index)
            return;
        const Type *type = place_type(walk, statement->target);
        if (type_is_record(type))
            store_unknowns(walk, state, locate(walk, state, statement->target, true));
        else
            assign(walk, state, statement->target,
                   load(walk, state, address_at(walk, next, POINTER_BITS, 0),
                        type->kind == TYPE_POINTER),
                   STEP_NONE);
    }
}

static void change_scope(Walk *walk, State *state, const Statement *statement) {
    uint32_t local = unit_place(walk->unit, statement->target)->local.index;
    const Term *address = walk->locals[local];
    if (!address)
        return;
    filled_end(walk, state, address);
    erase_object(state, address);
    if (!walk->flow.is_addressed[local])
        return;
    Holding *holding = walk_hold(walk, state, address);
    uint32_t seen = holding->flags & HELD_SEEN;
    *holding = (Holding){.object = address};
    if (statement->kind == STATEMENT_DEAD) {
        holding->flags = HELD_RELEASED | seen;
        holding->change = walk_site(walk, NULL);
    }
}

State *execute(Walk *walk, State *state, const Statement *statement) {
    state->next = NULL;
    walk->callee = NULL;
    state->lacks_memory |= walk_belief(walk)->lacks_memory;
    uint32_t settled = walk_belief(walk)->settles;
    Holding *record =
        settled && walk->locals[settled] ? state_holding(state, walk->locals[settled]) : NULL;
    if (record)
        record->flags &= ~HELD_FILLED;
    switch (statement->kind) {
    case STATEMENT_COPY:
        copy(walk, state, statement);
        break;
    case STATEMENT_CONVERT:
        assign(walk, state, statement->target, convert(walk, state, statement), STEP_NONE);
        break;
    case STATEMENT_ADDRESS:
        assign(walk, state, statement->target,
               statement->a.kind == OPERAND_PLACE
                   ? address_pointer(walk, locate(walk, state, statement->a.place, false))
                   : evaluate(walk, state, &statement->a),
               STEP_NONE);
        break;
    case STATEMENT_BINARY:
    case STATEMENT_OFFSET:
        calculate(walk, state, statement);
        break;
    case STATEMENT_ZERO:
        store_zeros(walk, state, locate(walk, state, statement->target, true));
        break;
    case STATEMENT_CALL:
    case STATEMENT_OPAQUE:
        state = make_call(walk, state, statement);
        break;
    case STATEMENT_LIVE:
    case STATEMENT_DEAD:
        change_scope(walk, state, statement);
        return state;
    default:
        step_arguments(walk, state, statement);
        break;
    }
    for (const State *each = state; each && statement->target.index; each = each->next)
        name_value(walk, each, statement->target);
    return state;
}
