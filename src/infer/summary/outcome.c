#include "infer/summary/outcome.h"

#include "infer/domain/candidates.h"
#include "infer/domain/objects.h"
#include "infer/domain/parents.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/references.h"
#include "infer/summary/ambiguity.h"
#include "ownership/naming.h"
#include "ownership/rules.h"

static void apply_uses(const Application *application, State *state, const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings) {
        if (!(holding->flags & HELD_USED) || !holding->object->is_input)
            continue;
        const Term *value = ours(application, holding->object);
        bool is_sure = holding->flags & HELD_SURELY_USED;
        bool is_argument = holding->object->kind == TERM_PARAMETER;
        if (holding->flags & HELD_RELEASED && state_flags(state, value->root) & HELD_RELEASED)
            continue;
        /* A descriptor that is passed as a pointer is only a key. */
        const Holding *mine = state_holding(state, value->root);
        if (mine && family_is_integer(mine->family) && holding->object->is_pointer)
            continue;
        if (is_sure || is_argument || value->root->kind == TERM_DEAD)
            use(application->walk, state, value, is_sure, holding->use);
        if (application->summary->is_recursive ||
            (!is_argument &&
             application->summary->aliased_slots & alias_bit(holding->object->slot)))
            continue;
        /* Two of the callee's inputs may be one object here. */
        EACH(const Holding, other, outcome->state.holdings)
            if (is_sure && other != holding && other->flags & HELD_RELEASED &&
                other->object->is_input && other->changed_at < holding->used_at &&
                value->root->kind >= TERM_FRESH &&
                ours(application, other->object) == value->root && !(other->flags & HELD_MOVED) &&
                !is_nothing(state, value))
                propose_aliased_use(application->walk, state, value->root, other->change,
                                    holding->use);
    }
}

/* The callee keeps the object under a reference of its own, so ours is still ours to drop. */
static bool is_shared_with_callee(const Application *application, const State *state,
                                  const Holding *holding) {
    uint32_t flags = state_flags(state, ours(application, holding->object)->root);
    return holding->references == 1 && holding->flags & HELD_ESCAPED && flags & HELD_OWNED &&
           flags & (HELD_COUNTED | HELD_REFERENCE);
}

/* The callee takes our new record for one of another type, so its fields are not ours. */
static bool is_recast(const Application *application, const Term *theirs) {
    if (theirs->kind != TERM_PARAMETER || theirs->number >= application->call->count)
        return false;
    const Actual *actual = &application->call->arguments[theirs->number];
    if (!actual->pointee || actual->value->kind != TERM_FRESH)
        return false;
    const Type *taken_for = walk_type(application->walk, actual->type->target);
    return type_is_record(actual->pointee) && type_is_record(taken_for) &&
           actual->pointee->size != taken_for->size;
}

/* An array of `void *` is a container for others' objects, and each of its users decides. */
static bool is_typed_array(const Walk *walk, Slot slot) {
    const Member *member = slot_member(walk->program, slot);
    if (!member ||
        (member_type(member)->kind != TYPE_ARRAY && member_type(member)->kind != TYPE_POINTER))
        return false;
    const Unit *unit = member->module->unit;
    const Type *element = unit_type(unit, member_type(member)->target);
    return element->kind == TYPE_POINTER ? unit_type(unit, element->target)->kind != TYPE_VOID
                                         : member_type(member)->kind == TYPE_ARRAY;
}

/* Is the term read from memory that the callee may have changed, by way of the pointer? */
static bool is_outdated(const Term *term, const Term *pointer, const SlotSet *disturbs) {
    if (term->kind == TERM_BINARY)
        return is_outdated(term->a, pointer, disturbs) || is_outdated(term->b, pointer, disturbs);
    if (term->kind != TERM_LOAD)
        return false;
    /* It was given the address of this very field. */
    if (pointer->kind == TERM_PLUS && term->a == pointer->a && term->number == pointer->number * 8)
        return true;
    /* What a cursor pointed to. */
    const Term *cursor = term->a->root;
    return !term->slot && cursor->kind == TERM_LOAD && cursor->slot &&
           slots_have(disturbs, cursor->slot) && term_outermost(cursor) == term_outermost(pointer);
}

static void apply_losses_of_track(const Application *application, State *state,
                                  const Outcome *outcome) {
    Walk *walk = application->walk;
    const SlotSet *disturbs = application->summary->disturbs;
    EACH(const Holding, holding, outcome->state.holdings) {
        if (!holding->object->is_input)
            continue;
        const Term *value = ours(application, holding->object);
        walk_blame(walk, holding->cause ? holding->cause : ENDING_CLOBBERED, holding->loss);
        walk->blame.array = holding->kept_in;
        if (is_typed_array(walk, holding->kept_in) && state_flags(state, value) & HELD_OWNED)
            walk_add_evidence(walk, holding->kept_in, EVIDENCE_ELEMENTS);
        /* A callee that takes a reference and drops it again has used up a floating one. */
        if (holding->flags & HELD_DROPPED && !holding->references &&
            state_flags(state, value) & HELD_FLOATING)
            escape(walk, state, value);
        if (holding->flags & HELD_SHARED ||
            (holding->references > 0 && holding->flags & HELD_ESCAPED &&
             family_is_counted(value->root->detail)))
            reference_share(walk, state, value);
        if (is_shared_with_callee(application, state, holding)) {
            Holding *shared = state_holding(state, value->root);
            shared->flags = (shared->flags & ~HELD_COUNTED) | HELD_REFERENCE;
            drain(walk, state, value);
            clobber(walk, state, value, NULL);
        } else if (holding->flags & HELD_ESCAPED && holding->references >= 0) {
            escape(walk, state, value);
            /* What it does to the fields of an escaped object is not listed. */
            if (holding->object->is_pointer && !term_is_private(value->root))
                slots_add_all(&walk->takes, application->summary->takes);
            if (holding->object->is_pointer &&
                (value->root->kind == TERM_LOCAL || value->has_fresh ||
                 value->root->kind == TERM_PARAMETER) &&
                !(holding->flags & HELD_HANDLE))
                clobber(walk, state, value, value->root->kind == TERM_PARAMETER ? disturbs : NULL);
        }
        if (holding->flags & (HELD_CLOBBERED | HELD_ESCAPED))
            KEEP_IF(Fact, fact, state->facts, !is_outdated(fact->term, value, disturbs));
        if (holding->flags & HELD_DRAINED)
            drain(walk, state, value);
        if (holding->flags & HELD_CLOBBERED)
            clobber(walk, state, value, is_recast(application, holding->object) ? NULL : disturbs);
        if (holding->flags & HELD_HAVOCKED)
            havoc_scalars(walk, state, value);
    }
    walk_blame(walk, ENDING_CLOBBERED, NULL);
    if (application->summary->has_disturbs)
        clobber_outside(walk, state, disturbs);
}

static void apply_writes(const Application *application, State *state, const Outcome *outcome) {
    Walk *walk = application->walk;
    const Call *call = application->call;
    bool keeps_record = call->returns_record && call->target.base;
    if (keeps_record)
        store_unknowns(walk, state, call->target);
    EACH(const Holding, holding, outcome->state.holdings) {
        if (holding->object->kind != TERM_FRESH)
            continue;
        const Term *fresh = ours(application, holding->object);
        Holding *mine = walk_hold(walk, state, fresh);
        *mine = (Holding){.object = fresh,
                          .change = holding->change ? walk_site(walk, holding->change) : NULL,
                          .flags = holding->flags & ~HELD_SURELY_USED,
                          .changed_at = walk->stamp,
                          .references = holding->references,
                          .family = holding->family};
        if (holding->flags & HELD_ESCAPED && holding->object == outcome->result)
            walk_note_ending(walk, fresh, holding->cause ? holding->cause : ENDING_SUMMARY_LIMIT,
                             holding->loss);
        if (holding->parent)
            parent_set(walk, state, fresh, ours(application, holding->parent));
        state->may_have_lost = true;
    }
    EACH(const Fill, fill, outcome->state.fills) {
        if (fill->base->kind == TERM_LOCAL && !keeps_record)
            continue;
        Address address =
            our_address(application, fill->base, fill->from, (uint32_t)(fill->to - fill->from), 0);
        if (fill->content->kind == TERM_CONSTANT)
            store_zeros(walk, state, address);
        else
            store_unknowns(walk, state, address);
    }
    EACH(const Cell, cell, outcome->state.cells)
        if (cell->base->kind != TERM_LOCAL || keeps_record)
            store(walk, state,
                  our_address(application, cell->base, cell->offset, cell->bits, cell->slot),
                  ours(application, cell->value), cell->stepping);
}

/* The callee did not know the count, but we may. */
static void finish_drop(const Application *application, State *state, const Holding *theirs) {
    const Term *object = ours(application, theirs->object)->root;
    Holding *holding = state_holding(state, object);
    bool is_final = application->assumes_sharing || theirs->flags & (HELD_FINAL | HELD_ESCAPED);
    if (!holding)
        return;
    holding->flags |= is_final ? HELD_FINAL : 0;
    if ((holding->flags & (HELD_COUNTED | HELD_OWNED)) != (HELD_COUNTED | HELD_OWNED) ||
        holding->references > 0 || !is_final)
        return;
    drain(application->walk, state, object);
    release(application->walk, state, object, (Release){.inner = theirs->change});
}

/* The callee releases its argument on some of its failures, and not on others that look the same.
 * Callers that clean up after it can be right only for one of the two, which a replay will show. */
static bool frees_on_failure(const Application *application, const Outcome *outcome,
                             const Holding *holding) {
    const Walk *walk = application->walk;
    Range result = outcome->result_range;
    if (!walk->body || holding->object->kind != TERM_PARAMETER || !application->call->target.base ||
        (holding->flags & (HELD_RELEASED | HELD_DROPPED | HELD_MOVED | HELD_HANDLE)) !=
            HELD_RELEASED)
        return false;
    /* A result that may also come with a kept argument is an index or a number, and no failure. */
    for (uint32_t i = 0;
         result.low > 0 && !range_is_single(result) && i < application->possible_count; i++)
        if (holding_in(application->possible[i], holding->object)->flags &
                (HELD_ESCAPED | HELD_KEPT) &&
            range_overlaps(application->possible[i]->result_range, result))
            return false;
    return (application->call->result_type->kind == TYPE_POINTER ? range_is(result, 0)
            : walk_belief(walk)->success == SUCCESS_ZERO         ? !range_has(result, 0)
                                                                 : result.high < 0) &&
           rule_is_on(RULE_FREES_ON_FAILURE);
}

/* An outcome that changes the object, and leaves it, has lowered a count that we do not know. */
static bool may_count(const Application *application, const Term *object) {
    for (uint32_t i = 0; i < application->possible_count; i++) {
        uint32_t flags = holding_in(application->possible[i], object)->flags;
        if (flags & HELD_RELEASED)
            continue;
        if (flags & (HELD_HAVOCKED | HELD_CLOBBERED | HELD_ESCAPED))
            return true;
        EACH(const Cell, cell, application->possible[i]->state.cells)
            if (cell->base == object)
                return true;
    }
    return false;
}

/* A destructor may spare a static object. Its callers cannot count on that. */
static bool is_meant_to_release(const Application *application, const Holding *holding) {
    const Walk *walk = application->walk;
    return walk->body && holding->object->kind == TERM_PARAMETER && application->call->count == 1 &&
           (holding->flags & (HELD_RELEASED | HELD_DROPPED | HELD_MOVED | HELD_HANDLE)) ==
               HELD_RELEASED &&
           walk->statement && walk_belief(walk)->releases && walk->callee &&
           is_named_like_release(walk->callee) &&
           ours(application, holding->object)->kind >= TERM_FRESH &&
           !may_count(application, holding->object) && rule_is_on(RULE_DESTRUCTOR_RELEASES);
}

static void apply_releases(const Application *application, State *state, const Outcome *outcome) {
    Walk *walk = application->walk;
    /* The elements of an array go before it does. */
    EACH(const Holding, holding, outcome->state.holdings) {
        const Term *element = holding->object;
        Holding *array =
            element->kind == TERM_LOAD && !element->slot && holding->flags & HELD_RELEASED
                ? state_holding(state, ours(application, element->a)->root)
                : NULL;
        if (array)
            array->flags &= ~HELD_ELEMENTS;
    }
    EACH(const Holding, holding, outcome->state.holdings) {
        if (!holding->object->is_input)
            continue;
        const Term *value = ours(application, holding->object);
        if (holding->flags & HELD_ELEMENTS &&
            (value->root->is_input || state_flags(state, value->root) & HELD_OWNED)) {
            Holding *array = walk_hold(walk, state, value->root);
            array->flags = (array->flags | HELD_ELEMENTS) & ~HELD_DRAINED;
            array->change = walk_site(walk, holding->change);
        }
        if (!(holding->flags & HELD_RELEASED) && !holding->references)
            continue;
        bool is_on_heap = value == value->root
                              ? value->kind >= TERM_FRESH
                              : value->root->kind == TERM_FRESH && !holding->object->was_compared;
        if (holding->flags & HELD_RELEASED && holding->object->kind == TERM_LOAD && !is_on_heap &&
            !holding->release_offset &&
            (holding->object->was_compared || application->possible_count > 1))
            continue;
        /* A small buffer inside its own object. */
        if (holding->object->kind == TERM_LOAD &&
            value->root == ours(application, holding->object->a)->root)
            continue;
        /* The new address was stored there, on a path that the summary has lost. */
        if (holding->flags & HELD_MOVED && holding->object->kind == TERM_LOAD &&
            !state_cell(&outcome->state, holding->object->a, (int32_t)holding->object->number)) {
            escape(walk, state, value);
            continue;
        }
        Holding *array = may_move(application) ? state_holding(state, value->root) : NULL;
        if (array && !(holding->flags & HELD_MOVED))
            array->flags &= ~HELD_ELEMENTS;
        bool is_lead = frees_on_failure(application, outcome, holding);
        bool is_meant = is_meant_to_release(application, holding);
        if (is_doubtful(application, outcome, holding) &&
            !(is_meant && walk->stage == STAGE_SEARCH) &&
            !(is_lead && (walk->stage == STAGE_SEARCH ||
                          (walk->stage == STAGE_SUMMARY && value->kind == TERM_PARAMETER)))) {
            escape(walk, state, value);
            walk->has_leads |= is_lead || is_meant;
            if (holding->flags & HELD_RELEASED && !(holding->flags & HELD_DROPPED) &&
                walk->loop_depth && !application->summary->is_recursive &&
                term_is_object(value->root)) {
                Holding *risked = walk_hold(walk, state, value->root);
                risked->flags |= HELD_AT_RISK;
                risked->changed_at = walk->stamp;
                risked->change = walk_site(walk, holding->change);
            }
            continue;
        }
        if (is_shared_with_callee(application, state, holding))
            continue;
        /* A summary reaches only so deep into a recursive structure. */
        if (application->summary->is_recursive && holding->object->kind == TERM_LOAD)
            drain(walk, state, value);
        if (holding->references)
            count_change(walk, state, value, holding->references, holding->change);
        if (holding->references < 0 && !(holding->flags & HELD_RELEASED))
            finish_drop(application, state, holding);
        if (!(holding->flags & HELD_RELEASED))
            continue;
        if (holding->release_offset > OFFSET_PAST_START)
            value = term_plus(&walk->terms, value, holding->release_offset);
        else if (term_is_object(value->root))
            value = term_unique(&walk->terms, TERM_WITHIN, value->root, NULL);
        release(walk, state, value,
                (Release){application->summary->outcome_count > 1 &&
                                  !family_is_integer(holding->family) && value->kind == TERM_FRESH
                              ? FAMILY_ANY
                              : holding->family,
                          holding->flags & (HELD_MOVED | HELD_HANDLE), holding->change});
    }
}

/* A callee that releases a field, and writes bytes over the record, has wiped it. */
static void forget_wiped(const Application *application, State *state, const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings) {
        if (!holding->object->is_input || !(holding->flags & HELD_HAVOCKED))
            continue;
        const Term *record = ours(application, holding->object)->root;
        for (uint32_t i = 0; i < state->cells.count; i++)
            if (state->cells.at[i].base == record && state->cells.at[i].slot &&
                state_flags(state, state->cells.at[i].value->root) & HELD_RELEASED)
                forget_cell(application->walk, state, i);
    }
}

/* A block that we do not own is no more ours for having been moved: it may belong to an arena. */
static bool moves_unowned(const Application *application, const State *state,
                          const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings) {
        if (!(holding->flags & HELD_RELEASED) || !holding->object->is_input)
            continue;
        const Term *object = ours(application, holding->object)->root;
        if (!object->is_input && !is_nothing(state, object) &&
            !(state_flags(state, object) & HELD_OWNED) &&
            (holding->release_offset || application->summary->outcome_count > 1) &&
            is_replaced(outcome, holding))
            return true;
    }
    return false;
}

static bool points_to_text(const Walk *walk, const Type *type) {
    return type && type->kind == TYPE_POINTER && walk_type(walk, type->target)->size == 1;
}

/* A function that grows a buffer and hands out its text has a scheme, of room kept ahead or of
 * results kept from last time, by which the next call leaves that text where it is. */
static void note_reserved(const Application *application, const Outcome *outcome) {
    const Call *call = application->call;
    bool may_grow = false;
    for (uint32_t i = 0; i < application->possible_count; i++)
        EACH(const Holding, holding, application->possible[i]->state.holdings)
            may_grow |= holding->flags & HELD_MOVED && holding->object->kind == TERM_LOAD;
    if (!may_grow)
        return;
    EACH(const Cell, cell, outcome->state.cells) {
        const Term *base = cell->base;
        const Type *type = base->kind == TERM_LOCAL ? call->result_type
                           : base->kind == TERM_PARAMETER && base->number < call->count
                               ? call->arguments[base->number].pointee
                               : NULL;
        const Term *buffer = ours(application, cell->value)->root;
        if (points_to_text(application->walk, type) && !buffer->name)
            term_notes(buffer)->was_reserved = true;
    }
}

static bool allocates(const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings)
        if (holding->flags & HELD_OWNED)
            return true;
    return false;
}

/* The callee allows for an argument of zero that we have no reason to pass: a NULL that would have
 * to come from our own caller, no arena to allocate from, or no new size. */
static bool is_defensive(const Application *application, const State *state, const Outcome *outcome,
                         const Fact *fact) {
    const Term *term = ours(application, fact->term);
    if (!range_is(fact->range, 0) || range_is(range_of(state, term), 0))
        return false;
    if (term->kind == TERM_PARAMETER && term->is_pointer)
        return true;
    return fact->term->kind == TERM_PARAMETER &&
           (term->is_pointer
                ? term->kind == TERM_LOAD && allocates(outcome) && !may_move(application)
                : may_move(application));
}

static bool may_pass_null(const State *state, const Call *call) {
    for (const Actual *actual = call->arguments; actual < call->arguments + call->count; actual++)
        if (actual->pointee && !is_open_pointer(state, actual->value) &&
            range_has(range_of(state, actual->value), 0))
            return true;
    return false;
}

bool apply_outcome(const Application *application, State *state, const Outcome *outcome,
                   const Term *answer) {
    Walk *walk = application->walk;
    if (outcome->state.needs && !may_pass_null(state, application->call))
        state->needs |= outcome->state.needs;
    EACH(const Fact, fact, outcome->state.facts) {
        const Term *term = ours(application, fact->term);
        if (!fact->term->is_input || is_about_sign(application, fact))
            continue;
        bool is_moot = fact->term->kind == TERM_LOAD &&
                       is_absent(state, ours(application, fact->term->a)->root);
        is_moot |= fact->term->kind == TERM_LOAD &&
                   walk->knowledge->usage->slots[fact->term->slot].is_count;
        bool is_needless = is_defensive(application, state, outcome, fact);
        /* A size that we have computed is not zero, and our callers need not hear of it. */
        if (is_needless && !term->is_pointer && term->kind != TERM_PARAMETER &&
            application->possible_count > 1)
            return false;
        state->is_defensive |= is_needless;
        if (walk->replay && fact->term->kind == TERM_PARAMETER && range_is(fact->range, 0) &&
            is_open_pointer(state, term))
            state->needs |= NEEDS_NULL_ARGUMENT;
        if (!is_moot && !assume_range(walk, state, term, fact->range))
            return false;
    }
    /* Assuming a new object to be NULL has taken it out of the state. */
    for (uint32_t i = 0; i < application->summary->term_count; i++) {
        const Term *term = application->ours[i];
        if (term->kind == TERM_FRESH && application->summary->terms[i].is_input &&
            !state_holding(state, term))
            state_set_fact(&walk->states, state, term,
                           range_between(-!term->is_pointer, -!term->is_pointer));
    }
    if (answer && !assume_range(walk, state, answer, outcome->result_range))
        return false;
    bool is_foreign = moves_unowned(application, state, outcome);
    apply_uses(application, state, outcome);
    apply_losses_of_track(application, state, outcome);
    walk_blame(walk, ENDING_AMBIGUOUS, NULL);
    if (application->possible_count > 1) {
        escape_what_others_take(application, state, outcome);
        doubt_writes(application, state, outcome, true);
    }
    note_reserved(application, outcome);
    walk_blame(walk, ENDING_STORED_AWAY, NULL);
    walk->is_applying_writes = true;
    apply_writes(application, state, outcome);
    walk->is_applying_writes = false;
    walk_blame(walk, ENDING_AMBIGUOUS, NULL);
    EACH(const Fact, fact, outcome->state.facts)
        if (!fact->term->is_input && ours(application, fact->term)->kind == fact->term->kind)
            state_set_fact(&walk->states, state, ours(application, fact->term), fact->range);
    apply_releases(application, state, outcome);
    forget_wiped(application, state, outcome);
    state_note_aliased(state, application->summary->aliased_slots);
    if (application->possible_count > 1) {
        doubt_writes(application, state, outcome, false);
        spare_appended(application, state, outcome);
        spare_accessed(application, state, outcome);
        doubt_leftovers(application, state, outcome);
    }
    EACH(const Holding, holding, outcome->state.holdings)
        if (is_foreign && holding->object->kind == TERM_FRESH)
            escape(walk, state, ours(application, holding->object));
    if (shares_result(application, outcome))
        escape(walk, state, ours(application, outcome->result));
    state->lacks_memory |= outcome->state.lacks_memory;
    walk_blame(walk, ENDING_STORED_AWAY, NULL);
    if (!application->call->returns_record) {
        const Term *result =
            outcome->result ? ours(application, outcome->result) : call_any_result(walk);
        if (result->kind == TERM_FRESH && is_nothing(state, result) && result->is_pointer)
            result = walk->terms.zero;
        call_return(walk, state, application->call,
                    answer && result->kind == TERM_UNKNOWN ? answer : result);
    }
    if (application->extras)
        erase_object(state, application->extras);
    return true;
}
