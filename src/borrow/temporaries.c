/* Which temporaries need storage of their own, and what kind of pointer each of those is.
 *
 * The arms of `c ? a : b` assign one temporary. It is an owner, a borrow or unannotated according
 * to what its user asks for, so the arms move or lend exactly as they would without it.
 */
#include <string.h>

#include "borrow/lower.h"

static const Place *root_of(const Unit *unit, PlaceId id, bool *is_indirect) {
    const Place *place = unit_place(unit, id);
    for (; place->kind != PLACE_LOCAL && place->kind != PLACE_GLOBAL;
         place = unit_place(unit, place->base))
        *is_indirect |= place->kind == PLACE_DEREF;
    return place;
}

static LocalFacts *root_local(const Lowering *lowering, PlaceId id, bool *is_indirect) {
    const Place *root = id.index ? root_of(lowering_unit(lowering), id, is_indirect) : NULL;
    return root && root->kind == PLACE_LOCAL ? &lowering->locals[root->local.index] : NULL;
}

/* The places that a statement mentions: its target, its operands, then its arguments. */
static PlaceId mentioned(const Unit *unit, const Statement *statement, uint32_t which) {
    if (which < 3)
        return which == 0 ? statement->target : place_in(which == 1 ? statement->a : statement->b);
    return place_in(unit->arguments[statement->arguments.first + which - 3].value);
}

static void count_uses(Lowering *lowering, uint32_t at) {
    const Statement *statement = lowering->statements[at];
    if (statement->kind == STATEMENT_LIVE || statement->kind == STATEMENT_DEAD)
        return;
    for (uint32_t i = 0; i < 3 + statement->arguments.count; i++) {
        PlaceId place = mentioned(lowering_unit(lowering), statement, i);
        bool is_indirect = false;
        LocalFacts *local = root_local(lowering, place, &is_indirect);
        if (!local)
            continue;
        if (i == 0 && local_at(lowering, place)) {
            local->needs_storage |= local->assignments++ > 0 || statement->kind == STATEMENT_ZERO;
            local->defined_at = at;
        } else {
            local->last_used_at = at;
            local->is_addressed |= !is_indirect && i == 1 && statement->kind == STATEMENT_ADDRESS;
            local->needs_storage |=
                !is_indirect && (i == 0 || (i == 1 && statement->kind == STATEMENT_ADDRESS));
        }
    }
}

/* `({ T *tn_own p = make(); p; })` is used only after `p` is gone. */
static bool outlasts_source(const Lowering *lowering, const LocalFacts *local) {
    bool is_indirect = false;
    const LocalFacts *source =
        root_local(lowering, place_in(lowering->statements[local->defined_at]->a), &is_indirect);
    if (!source || source->is_temporary)
        return false;
    for (uint32_t at = local->defined_at + 1; at < local->last_used_at; at++) {
        const Statement *statement = lowering->statements[at];
        if (statement->kind == STATEMENT_DEAD && local_at(lowering, statement->target) == source)
            return true;
    }
    return false;
}

static void demand(LocalFacts *local, Role role, const Shape *shape) {
    if (!local || !local->is_temporary)
        return;
    bool is_owner = role == ROLE_OWN || local->demand == ROLE_OWN;
    local->demand = is_owner ? ROLE_OWN : MAX(local->demand, MIN(role, ROLE_MUT));
    if (!local->demanded_shape && !local->is_inferred)
        local->demanded_shape = shape;
}

static void demand_shape(LocalFacts *local, const Shape *shape) {
    if (shape->role)
        demand(local, shape->role, shape);
}

static void note_call_demands(Lowering *lowering, const Statement *statement) {
    static const Role roles[] = {[PARAMETER_READ] = ROLE_REF,
                                 [PARAMETER_WRITTEN] = ROLE_MUT,
                                 [PARAMETER_RELEASED] = ROLE_OWN,
                                 [PARAMETER_RESIZED] = ROLE_NONE};
    const Signature *signature = signature_of_call(lowering, statement);
    for (uint32_t i = 0; i < statement->arguments.count; i++) {
        PlaceId place = mentioned(lowering_unit(lowering), statement, 3 + i);
        bool is_indirect = false;
        LocalFacts *local = root_local(lowering, place, &is_indirect);
        if (!local || !local->is_temporary)
            continue;
        const Shape *shape = i + 1 < signature->slot_count && signature->slots[i + 1].shape->role
                                 ? signature->slots[i + 1].shape
                                 : NULL;
        Role role = shape ? shape->role : roles[inferred_role(lowering, statement, i)];
        /* That a callee may write is only inferred, and so no reason to refuse a literal. */
        if (!shape && role == ROLE_MUT && !lowering->flow->is_strict && local_at(lowering, place))
            continue;
        if (local_at(lowering, place))
            demand(local, role, shape);
        else if (role_is_exclusive(role))
            demand(local, ROLE_MUT, NULL);
    }
}

/* Does the statement make a pointer that must be exclusive? */
static bool is_for_writing(const Lowering *lowering, const Statement *statement) {
    if (statement->kind != STATEMENT_ADDRESS && statement->kind != STATEMENT_COPY &&
        statement->kind != STATEMENT_OFFSET)
        return false;
    const LocalFacts *target = local_at(lowering, statement->target);
    if (target && target->is_temporary)
        return target->demand == ROLE_MUT;
    const Place *place = unit_place(lowering_unit(lowering), statement->target);
    return role_is_exclusive(type_shape(lowering, place->type)->role);
}

static void note_demands(Lowering *lowering, const Statement *statement) {
    const Unit *unit = lowering_unit(lowering);
    for (uint32_t i = 0; i < 3 + statement->arguments.count; i++) {
        bool is_indirect = false;
        PlaceId place = mentioned(unit, statement, i);
        LocalFacts *local = root_local(lowering, place, &is_indirect);
        if (is_indirect || (i == 1 && !local_at(lowering, place)))
            demand(local, i == 0 || is_for_writing(lowering, statement) ? ROLE_MUT : ROLE_REF,
                   NULL);
    }
    LocalFacts *source = local_at(lowering, place_in(statement->a));
    LocalFacts *target = local_at(lowering, statement->target);
    if (statement->kind == STATEMENT_CALL) {
        note_call_demands(lowering, statement);
    } else if (statement->kind != STATEMENT_COPY && statement->kind != STATEMENT_OFFSET) {
        return;
    } else if (target == lowering->locals) {
        demand_shape(source, lowering->flow->signature->slots[0].shape);
    } else if (target && target->is_temporary) {
        demand(source, target->demand, target->demanded_shape);
    } else {
        demand_shape(source, type_shape(lowering, unit_place(unit, statement->target)->type));
    }
    if (source && target && target->is_status)
        source->is_status = true;
}

static void note_owners(Lowering *lowering, const Statement *statement) {
    LocalFacts *target = local_at(lowering, statement->target);
    const LocalFacts *source = local_at(lowering, place_in(statement->a));
    const Entity *callee = called_entity(lowering->module, statement);
    if (!target || !target->is_temporary)
        return;
    if (statement->kind == STATEMENT_COPY && source)
        target->may_be_owner |= source->may_be_owner;
    else if (statement->kind == STATEMENT_CALL)
        target->may_be_owner |=
            signature_of_call(lowering, statement)->slots[0].shape->role == ROLE_OWN ||
            (callee && infer_result(lowering->callees->inference, callee).role == RESULT_OWNED);
}

static const Local *declaration_of(const Lowering *lowering, uint32_t number) {
    return body_local(lowering_unit(lowering), lowering->body, (LocalId){number});
}

static bool has_conditional_transfer(Lowering *lowering) {
    for (uint32_t at = 0; at < lowering->statement_count; at++) {
        const Statement *statement = lowering->statements[at];
        if (statement->kind == STATEMENT_CALL &&
            (signature_of_call(lowering, statement)->is_conditional ||
             inferred_role(lowering, statement, 0) == PARAMETER_RESIZED))
            return true;
    }
    return lowering->flow->signature->is_conditional;
}

/* In `if (has) p = make(); ... if (has) free(p);` the flag tells what `p` holds. One value is
 * followed at a time, so a flag gives way to a conditional transfer. */
static void find_flags(Lowering *lowering) {
    if (has_conditional_transfer(lowering))
        return;
    for (uint32_t i = FIRST_PARAMETER; i < lowering->body->locals.count; i++) {
        const Local *local = declaration_of(lowering, i);
        LocalFacts *facts = &lowering->locals[i];
        facts->is_status = !facts->is_temporary && !facts->is_addressed && !local->is_volatile &&
                           type_shape(lowering, local->type)->type->kind == TYPE_BOOL;
    }
}

void study_locals(Lowering *lowering) {
    const Body *body = lowering->body;
    lowering->locals = POOL_NEW(lowering->flow->pool, LocalFacts, body->locals.count);
    lowering->locals[RESULT_LOCAL].is_status = lowering->flow->signature->is_conditional;
    for (uint32_t i = FIRST_PARAMETER + body->parameter_count; i < body->locals.count; i++) {
        const Local *local = declaration_of(lowering, i);
        const char *name = unit_string(lowering_unit(lowering), local->name);
        LocalFacts *facts = &lowering->locals[i];
        facts->is_inferred =
            lowering->flow->is_strict && *name &&
            annotation_has_tag(lowering_unit(lowering), local->type, "tn_inferred");
        facts->needs_storage = facts->is_inferred;
        facts->is_temporary =
            *name ? facts->is_inferred || (name_is_reserved(name) && !local->cleanup.index)
                  : !local->is_compound_literal;
    }
    for (uint32_t at = 0; at < lowering->statement_count; at++) {
        count_uses(lowering, at);
        note_owners(lowering, lowering->statements[at]);
    }
    for (uint32_t i = 0; i < body->locals.count; i++) {
        LocalFacts *local = &lowering->locals[i];
        if (!stands_for_value(local))
            continue;
        const char *name = unit_string(lowering_unit(lowering), declaration_of(lowering, i)->name);
        /* <tenure/checked.h> explains these names. */
        local->needs_storage = !local->assignments || g_str_has_prefix(name, "tn_moved_") ||
                               g_str_has_prefix(name, "tn_held_") ||
                               g_str_has_prefix(name, "tn_taken_") ||
                               outlasts_source(lowering, local);
    }
    find_flags(lowering);
    for (uint32_t at = lowering->statement_count; at-- > 0;)
        note_demands(lowering, lowering->statements[at]);
}

/* `__typeof__` hides annotations, so where the value comes from or goes to may know better. */
static const Shape *best_target(const Shape *declared, Value first, const Shape *demanded) {
    const Shape *source = first.kind == VALUE_ADDRESS ? first.path->shape
                          : first.kind == VALUE_PLACE ? first.path->shape->target
                                                      : NULL;
    if (!declared || type_is_record(declared->type))
        return declared;
    if (source && source->type->kind == declared->type->kind)
        return source;
    return demanded && demanded->target ? demanded->target : declared;
}

const Shape *storage_shape(Lowering *lowering, LocalId id, Value first) {
    const LocalFacts *local = &lowering->locals[id.index];
    const Local *declaration = declaration_of(lowering, id.index);
    const char *name = unit_string(lowering_unit(lowering), declaration->name);
    const Shape *shape = type_shape(lowering, declaration->type);
    if ((shape->role && *name) ||
        (!shape_is_data_pointer(shape) && shape->type->kind != TYPE_INTEGER))
        return shape;
    Role role = local->may_be_owner ? ROLE_OWN : local->demand;
    bool is_demanded = local->demanded_shape && g_str_has_prefix(name, "tn_held_");
    if (local->assignments == 1 && first.kind == VALUE_PLACE && !is_demanded)
        role = MIN(first.path->shape->role, ROLE_MUT);
    if (local->is_inferred)
        role = MAX(role, ROLE_REF);
    if (!shape->target && role != ROLE_OWN)
        role = ROLE_NONE;
    return shape_as(lowering->flow->pool, shape, role,
                    best_target(shape->target, first, local->demanded_shape));
}

/* Could the statement change which element the place is? */
static bool may_change_subscript(const Lowering *lowering, const Statement *statement,
                                 PlaceId place) {
    const Unit *unit = lowering_unit(lowering);
    bool is_indirect = statement->kind == STATEMENT_CALL;
    root_local(lowering, statement->target, &is_indirect);
    for (const Place *step = unit_place(unit, place); step->kind > PLACE_GLOBAL;
         step = unit_place(unit, step->base)) {
        PlaceId index = step->kind == PLACE_INDEX ? place_in(step->subscript) : (PlaceId){0};
        if (index.index && (index.index == statement->target.index ||
                            (is_indirect && local_at(lowering, index)->is_addressed)))
            return true;
    }
    return false;
}

/* Do they differ, and only in their subscripts? Such are exchanged as `a[i] = a[j]; a[j] = old`. */
static bool are_peers(const Unit *unit, PlaceId a, PlaceId b) {
    if (a.index == b.index)
        return false;
    while (a.index != b.index) {
        const Place *left = unit_place(unit, a), *right = unit_place(unit, b);
        /* `*p` is `p[0]`. */
        if (left->kind == PLACE_INDEX) {
            a = left->base;
            continue;
        }
        if (right->kind == PLACE_INDEX) {
            b = right->base;
            continue;
        }
        if (left->kind != right->kind || left->kind <= PLACE_GLOBAL ||
            left->field.index != right->field.index)
            return false;
        a = left->base;
        b = right->base;
    }
    return true;
}

bool is_refilled_at_once(const Lowering *lowering, PlaceId place) {
    const Unit *unit = lowering_unit(lowering);
    bool is_indirect = false;
    if (!place.index)
        return false;
    const Place *root = root_of(unit, place, &is_indirect);
    for (uint32_t at = lowering->at; at < lowering->block_end; at++) {
        const Statement *statement = lowering->statements[at];
        bool refills = statement->target.index == place.index;
        if (hidden_effects(lowering->callees, lowering->module, statement,
                           lowering->flow->is_strict) &
            EFFECT_JUMPS)
            return false;
        if (refills && (at == lowering->at || (statement->kind == STATEMENT_COPY &&
                                               are_peers(unit, place, place_in(statement->a)))))
            return true;
        for (uint32_t i = refills; at > lowering->at && i < 3 + statement->arguments.count; i++) {
            PlaceId other = mentioned(unit, statement, i);
            if (other.index && root_of(unit, other, &is_indirect) == root)
                return false;
        }
        if (refills)
            return true;
        if (may_change_subscript(lowering, statement, place))
            return false;
    }
    return false;
}
