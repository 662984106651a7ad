/* Runs a call by the callee's summary: one state for each outcome that the caller's state allows.
 *
 * Where two outcomes treat an argument differently and the result does not tell them apart, the
 * caller knows something that we do not. The argument then escapes in both.
 */
#include "infer/call.h"

#include "infer/facts.h"
#include "infer/memory.h"
#include "infer/ownership.h"
#include "infer/suspects.h"

enum { EXTRAS_KEY = 0xfffffe };

typedef struct {
    Walk *walk;
    const Call *call;
    const Summary *summary;
    const Term **ours; /* by the id of the callee's term, as of before the call */
    const Term *extras;
    const Outcome *possible[MOST_OUTCOMES];
    uint32_t possible_count;
    bool assumes_sharing; /* an outcome was left out in which a count reaches zero */
} Application;

static const Term *ours(const Application *application, const Term *theirs) {
    return application->ours[theirs->id];
}

static Address our_address(const Application *application, const Term *base, int32_t offset,
                           uint32_t bits, Slot slot) {
    Walk *walk = application->walk;
    Address target = application->call->target;
    Address start =
        base->kind == TERM_LOCAL ? target : address_at(walk, ours(application, base), 0, 0);
    return address_moved(
        walk, (Address){start.base, start.offset, bits, slot || offset ? slot : start.slot},
        offset);
}

static const Term *lay_out_extras(Application *application, State *state) {
    Walk *walk = application->walk;
    const Call *call = application->call;
    application->extras = term_leaf(&walk->terms, TERM_LOCAL, -walk_key(walk, EXTRAS_KEY));
    for (uint32_t i = call->signature->members.count, at = 0; i < call->count;
         i++, at += POINTER_BITS) {
        if (call->arguments[i].is_record)
            drain(walk, state, call->arguments[i].value);
        else
            store(walk, state, (Address){application->extras, (int32_t)at, POINTER_BITS, 0},
                  call->arguments[i].value, STEP_NONE);
    }
    return application->extras;
}

static const Term *translate(Application *application, State *state, const Term *theirs) {
    Walk *walk = application->walk;
    Terms *terms = &walk->terms;
    const Term *a = theirs->a ? ours(application, theirs->a) : NULL,
               *b = theirs->b ? ours(application, theirs->b) : NULL;
    int64_t key = walk_key(walk, theirs->id + 1);
    switch (theirs->kind) {
    case TERM_LITERAL:
        term_notes(term_leaf(terms, TERM_LITERAL, theirs->number))->name = theirs->name;
        return term_leaf(terms, TERM_LITERAL, theirs->number);
    case TERM_CONSTANT:
    case TERM_FUNCTION:
    case TERM_GLOBAL:
        return term_leaf(terms, theirs->kind, theirs->number);
    case TERM_PARAMETER:
        return theirs->number < application->call->count
                   ? application->call->arguments[theirs->number].value
                   : term_unknown(terms);
    case TERM_VARARGS:
        return lay_out_extras(application, state);
    case TERM_LOAD: {
        uint32_t bits = theirs->is_pointer ? POINTER_BITS : theirs->bits;
        Address address =
            address_moved(walk, address_at(walk, a, bits, theirs->slot), theirs->number);
        address.slot = theirs->number ? theirs->slot : address.slot;
        return load(walk, state, address, theirs->is_pointer);
    }
    case TERM_BESIDE:
        return a->kind == TERM_CONSTANT ? term_leaf(terms, TERM_UNKNOWN, key)
                                        : term_rebuild(terms, theirs, theirs->number, a, NULL);
    case TERM_FRESH:
    case TERM_DEAD: {
        const Term *term = term_intern(terms, theirs->kind, theirs->detail, key, NULL, NULL);
        if (!term->origin) {
            term_notes(term)->origin =
                theirs->kind == TERM_DEAD ? theirs->origin : walk_site(walk, theirs->origin);
            term_notes(term)->is_pointer = theirs->is_pointer;
            term_notes(term)->fails_without_memory = theirs->fails_without_memory;
            term_notes(term)->name = theirs->kind == TERM_DEAD ? theirs->name : NULL;
        }
        return term;
    }
    case TERM_EITHER:
        return a == b ? a : term_rebuild(terms, theirs, key, a, b);
    default:
        return term_rebuild(terms, theirs, key, a && theirs->kind == TERM_INSIDE ? a->root : a, b);
    }
}

static bool is_possible(const Application *application, const State *state,
                        const Outcome *outcome) {
    EACH(const Fact, fact, outcome->state.facts) {
        if (!fact->term->is_input)
            continue;
        if (!range_overlaps(range_of(state, ours(application, fact->term)), fact->range) &&
            !(fact->term->kind == TERM_LOAD &&
              is_absent(state, ours(application, fact->term->a)->root)))
            return false;
    }
    return true;
}

static const Holding *holding_in(const Outcome *outcome, const Term *object) {
    static const Holding untouched;
    const Holding *holding = state_holding(&outcome->state, object);
    return holding ? holding : &untouched;
}

/* Unless we know the count, somebody else has a reference too. */
static bool needs_unknown_count(const Application *application, const State *state,
                                const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings) {
        if (!(holding->flags & HELD_DROPPED) || !(holding->flags & HELD_RELEASED) ||
            !holding->object->is_input ||
            (state_flags(state, ours(application, holding->object)->root) &
             (HELD_COUNTED | HELD_ESCAPED)) == HELD_COUNTED)
            continue;
        for (uint32_t i = 0; i < application->possible_count; i++)
            if ((holding_in(application->possible[i], holding->object)->flags &
                 (HELD_DROPPED | HELD_RELEASED)) == HELD_DROPPED)
                return true;
    }
    return false;
}

/* Some objects are immortal, and have a count that says so. Ours is taken to be an ordinary one. */
static bool needs_immortal(const Application *application, const Outcome *outcome) {
    EACH(const Fact, fact, outcome->state.facts) {
        const Term *count = fact->term;
        if (count->kind != TERM_LOAD ||
            !application->walk->knowledge->usage->slots[count->slot].is_count ||
            holding_in(outcome, count->a->root)->references ||
            holding_in(outcome, count->a->root)->flags & HELD_RELEASED ||
            ours(application, count)->kind == TERM_CONSTANT)
            continue;
        for (uint32_t i = 0; i < application->possible_count; i++)
            if (holding_in(application->possible[i], count->a->root)->references)
                return true;
    }
    return false;
}

static void find_possible(Application *application, const State *state) {
    const Summary *summary = application->summary;
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        if (is_possible(application, state, &summary->outcomes[i]))
            application->possible[application->possible_count++] = &summary->outcomes[i];
    for (uint32_t i = application->possible_count; i--;) {
        bool is_last_reference = needs_unknown_count(application, state, application->possible[i]);
        application->assumes_sharing |= is_last_reference;
        if (is_last_reference || needs_immortal(application, application->possible[i]))
            application->possible[i] = application->possible[--application->possible_count];
    }
}

/* Does a flag that our own caller chooses, or a pointer being NULL, decide between the two? */
static bool are_told_apart(const Application *application, const Outcome *one,
                           const Outcome *other) {
    if (application->call->target.base && !range_overlaps(one->result_range, other->result_range))
        return true;
    EACH(const Fact, fact, one->state.facts) {
        const Fact *theirs = state_fact(&other->state, fact->term);
        if (!theirs || !fact->term->is_input || range_overlaps(fact->range, theirs->range))
            continue;
        const Term *tested = ours(application, fact->term);
        tested =
            tested->kind == TERM_BINARY && tested->b->kind == TERM_CONSTANT ? tested->a : tested;
        if (tested->kind == TERM_PARAMETER)
            return true;
    }
    /* An output that is NULL in one and a new object in the other is tested like a result. */
    EACH(const Cell, cell, one->state.cells) {
        const Cell *theirs = cell->base->kind == TERM_PARAMETER && !cell->slot
                                 ? state_cell(&other->state, cell->base, cell->offset)
                                 : NULL;
        if (theirs && !range_overlaps(range_of(&one->state, cell->value),
                                      range_of(&other->state, theirs->value)))
            return true;
    }
    return false;
}

/* `if (!p->part) return;` at the top of a function that otherwise tears the part down. */
static bool is_null_guard(const Application *application, const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings)
        if (holding->flags & ~(HELD_USED | HELD_SURELY_USED))
            return false;
    EACH(const Fact, fact, outcome->state.facts) {
        const Member *member = slot_member(application->walk->program, fact->term->slot);
        if (member && fact->term->is_pointer && range_is(fact->range, 0) &&
            pointee_record(member->module, member->field->type))
            return !outcome->state.cells.count;
    }
    return false;
}

/* The callee searched for the very object that we gave it, and found it. */
static bool is_witnessed(const Application *application, const Outcome *outcome) {
    EACH(const Fact, fact, outcome->state.facts)
        if (fact->term->kind == TERM_BINARY && fact->term->detail == OPERATOR_EQUAL &&
            range_is(fact->range, 1) && fact->term->a->is_pointer &&
            ours(application, fact->term->a) == ours(application, fact->term->b))
            return true;
    return false;
}

static bool gives_up(const Holding *holding) {
    return holding->flags & (HELD_RELEASED | HELD_ESCAPED | HELD_KEPT) || holding->references;
}

/* A buffer that is reallocated when it is full, by `realloc` or by hand. */
static bool is_replaced(const Outcome *outcome, const Holding *holding) {
    const Term *object = holding->object;
    const Cell *cell = object->kind == TERM_LOAD
                           ? state_cell(&outcome->state, object->a, (int32_t)object->number)
                           : NULL;
    return holding->flags & HELD_MOVED ||
           (cell && cell->value->kind == TERM_FRESH && holding->flags & (HELD_DRAINED | HELD_USED));
}

/* Does `outcome` do something to the object that a look-alike does not? */
static bool is_doubtful(const Application *application, const Outcome *outcome,
                        const Holding *holding) {
    for (uint32_t i = 0; i < application->possible_count; i++) {
        const Outcome *other = application->possible[i];
        const Holding *theirs = holding_in(other, holding->object);
        if ((holding->flags & HELD_RELEASED) == (theirs->flags & HELD_RELEASED) &&
            holding->references == theirs->references)
            continue;
        if (!is_absent(&other->state, holding->object) && !is_replaced(outcome, holding) &&
            !is_null_guard(application, other) && !are_told_apart(application, outcome, other) &&
            !is_witnessed(application, outcome))
            return true;
    }
    return false;
}

/* Can our own caller rule out `one` by its choice of a number, and leave `other` possible? */
static bool needs_choice(const Application *application, const Outcome *one, const Outcome *other) {
    EACH(const Fact, fact, one->state.facts) {
        const Term *tested = fact->term->is_input && fact->term->kind == TERM_BINARY
                                 ? ours(application, fact->term)
                                 : NULL;
        if (tested && tested->kind == TERM_BINARY && tested->detail >= OPERATOR_EQUAL &&
            tested->a->kind == TERM_PARAMETER && !tested->a->is_pointer &&
            tested->b->kind == TERM_CONSTANT && range_is_single(fact->range) &&
            range_has(range_of(&other->state, fact->term), !fact->range.low))
            return true;
    }
    return false;
}

static void escape_what_others_take(const Application *application, State *state,
                                    const Outcome *outcome) {
    for (uint32_t i = 0; i < application->possible_count; i++) {
        const Outcome *other = application->possible[i];
        if (other == outcome || are_told_apart(application, outcome, other) ||
            needs_choice(application, other, outcome))
            continue;
        EACH(const Cell, cell, other->state.cells) {
            if (!cell->base->is_input || state_cell(&outcome->state, cell->base, cell->offset))
                continue;
            Address address =
                our_address(application, cell->base, cell->offset, cell->bits, cell->slot);
            const Cell *mine = state_cell(state, address.base, address.offset);
            if (mine && state_flags(state, mine->value->root) & HELD_RELEASED && outcome->result &&
                !range_is_single(outcome->result_range))
                forget_cell(application->walk, state, (uint32_t)(mine - state->cells.at));
        }
        EACH(const Holding, theirs, other->state.holdings) {
            if (!theirs->object->is_input || is_absent(&outcome->state, theirs->object))
                continue;
            const Term *value = ours(application, theirs->object);
            if (gives_up(theirs) && !gives_up(holding_in(outcome, theirs->object)) &&
                (!(theirs->flags & HELD_MOVED) || other->state.lacks_memory))
                escape(application->walk, state, value);
            else if (theirs->flags & HELD_DRAINED)
                drain(application->walk, state, value);
            if (theirs->flags & HELD_CLOBBERED && value->has_fresh)
                clobber(application->walk, state, value, application->summary->disturbs);
        }
    }
}

/* `text = append(text, more)` gives the text up. If a failure loses it, that is one fault in
 * `append`, not one in each of its callers. */
static void spare_appended(const Application *application, State *state, const Outcome *outcome) {
    if (!outcome->result || !range_is(outcome->result_range, 0))
        return;
    const Term *returned = NULL;
    bool is_moved = false;
    for (uint32_t i = 0; i < application->possible_count; i++) {
        const Term *result = application->possible[i]->result;
        result = result && result->kind == TERM_EITHER
                     ? (result->a->kind == TERM_PARAMETER ? result->a : result->b)
                     : result;
        returned = result && result->root->kind == TERM_PARAMETER && result->is_pointer
                       ? result->root
                       : returned;
    }
    for (uint32_t i = 0; returned && i < application->possible_count; i++)
        is_moved |=
            holding_in(application->possible[i], returned)->flags & (HELD_RELEASED | HELD_ESCAPED);
    if (is_moved)
        escape(application->walk, state, ours(application, returned));
}

/* An accessor that fails on an object of our own making only guards against a corrupt one. */
static void spare_accessed(const Application *application, State *state, const Outcome *outcome) {
    if (!application->summary->is_pure || !range_is(outcome->result_range, 0))
        return;
    for (uint32_t i = 0; i < application->possible_count; i++) {
        const Term *result = application->possible[i]->result;
        if (result && result->is_pointer && result->root->kind == TERM_LOAD &&
            state_flags(state, ours(application, result)->root) & HELD_OWNED)
            state->is_farfetched = true;
    }
}

/* A function that returns a new object at some times and a stored one at others owns both. */
static bool shares_result(const Application *application, const Outcome *outcome) {
    for (uint32_t i = 0; outcome->result && outcome->result->root->kind == TERM_FRESH &&
                         i < application->possible_count;
         i++) {
        const Outcome *other = application->possible[i];
        const Term *theirs = other->result ? other->result->root : NULL;
        if (!theirs || theirs->kind == TERM_CONSTANT || range_is(other->result_range, 0))
            continue;
        if (theirs->kind == TERM_PARAMETER
                ? is_nothing(&outcome->state, theirs) && !ours(application, theirs)->has_fresh
                : !(holding_in(other, theirs)->flags & HELD_OWNED) &&
                      !are_told_apart(application, outcome, other))
            return true;
    }
    return false;
}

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
                suspect_aliased_use(application->walk, state, value->root, other->change,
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

static void apply_losses_of_track(const Application *application, State *state,
                                  const Outcome *outcome) {
    Walk *walk = application->walk;
    const SlotSet *disturbs = application->summary->disturbs;
    EACH(const Holding, holding, outcome->state.holdings) {
        if (!holding->object->is_input)
            continue;
        const Term *value = ours(application, holding->object);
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
        if (holding->flags & HELD_DRAINED)
            drain(walk, state, value);
        if (holding->flags & HELD_CLOBBERED)
            clobber(walk, state, value, is_recast(application, holding->object) ? NULL : disturbs);
        if (holding->flags & HELD_SMUDGED)
            smudge(walk, state, value);
    }
    if (application->summary->has_disturbs)
        clobber_outside(walk, state, disturbs);
}

/* A write that a look-alike does not make may be guarded in a way that we do not know. So what it
 * overwrites is not lost for sure, nor is a new object that it stores there for sure. */
static void doubt_writes(const Application *application, State *state, const Outcome *outcome,
                         bool is_before) {
    Walk *walk = application->walk;
    EACH(const Cell, cell, outcome->state.cells) {
        bool is_doubtful = false;
        for (uint32_t i = 0; cell->base->is_input && i < application->possible_count; i++) {
            const Outcome *other = application->possible[i];
            const Cell *theirs = state_cell(&other->state, cell->base, cell->offset);
            is_doubtful |= (!theirs || (!is_before && theirs->value->kind != cell->value->kind)) &&
                           !is_absent(&other->state, cell->base) &&
                           range_overlaps(outcome->result_range, other->result_range) &&
                           !are_told_apart(application, outcome, other);
        }
        if (!is_doubtful)
            continue;
        Address address =
            our_address(application, cell->base, cell->offset, cell->bits, cell->slot);
        const Cell *mine = state_cell(state, address.base, address.offset);
        Holding *holding = mine ? state_holding(state, mine->value->root) : NULL;
        if (holding && holding->flags & HELD_OWNED && is_before)
            escape(walk, state, mine->value);
        else if (holding && holding->flags & HELD_OWNED && cell->value->has_fresh)
            holding->flags |= HELD_BLURRED;
    }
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
                          .flags = holding->flags,
                          .changed_at = walk->stamp,
                          .references = holding->references,
                          .family = holding->family};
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
        if (is_doubtful(application, outcome, holding)) {
            escape(walk, state, value);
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
    EACH(const Cell, cell, outcome->state.cells) {
        const Term *base = cell->base;
        const Type *type = base->kind == TERM_LOCAL ? call->result_type
                           : base->kind == TERM_PARAMETER && base->number < call->count
                               ? call->arguments[base->number].pointee
                               : NULL;
        if (may_grow && points_to_text(application->walk, type))
            term_notes(ours(application, cell->value)->root)->was_reserved = true;
    }
}

static bool may_move(const Application *application) {
    for (uint32_t i = 0; i < application->possible_count; i++)
        EACH(const Holding, holding, application->possible[i]->state.holdings)
            if (holding->flags & HELD_MOVED)
                return true;
    return false;
}

static bool allocates(const Outcome *outcome) {
    EACH(const Holding, holding, outcome->state.holdings)
        if (holding->flags & HELD_OWNED)
            return true;
    return false;
}

/* The callee allows for an argument of zero that we have no reason to pass: a NULL that would have
 * to come from our own caller, no arena to allocate from, or no new size. */
static bool is_farfetched(const Application *application, const State *state,
                          const Outcome *outcome, const Fact *fact) {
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

static bool apply_outcome(const Application *application, State *state, const Outcome *outcome,
                          const Term *answer) {
    Walk *walk = application->walk;
    EACH(const Fact, fact, outcome->state.facts) {
        const Term *term = ours(application, fact->term);
        if (!fact->term->is_input)
            continue;
        bool is_moot = fact->term->kind == TERM_LOAD &&
                       is_absent(state, ours(application, fact->term->a)->root);
        is_moot |= fact->term->kind == TERM_LOAD &&
                   walk->knowledge->usage->slots[fact->term->slot].is_count;
        state->is_farfetched |= is_farfetched(application, state, outcome, fact);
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
    if (application->possible_count > 1) {
        escape_what_others_take(application, state, outcome);
        doubt_writes(application, state, outcome, true);
    }
    apply_writes(application, state, outcome);
    note_reserved(application, outcome);
    EACH(const Fact, fact, outcome->state.facts)
        if (!fact->term->is_input && ours(application, fact->term)->kind == fact->term->kind)
            state_set_fact(&walk->states, state, ours(application, fact->term), fact->range);
    apply_releases(application, state, outcome);
    state_note_aliased(state, application->summary->aliased_slots);
    if (application->possible_count > 1) {
        doubt_writes(application, state, outcome, false);
        spare_appended(application, state, outcome);
        spare_accessed(application, state, outcome);
    }
    EACH(const Holding, holding, outcome->state.holdings)
        if (is_foreign && holding->object->kind == TERM_FRESH)
            escape(walk, state, ours(application, holding->object));
    if (shares_result(application, outcome))
        escape(walk, state, ours(application, outcome->result));
    state->lacks_memory |= outcome->state.lacks_memory;
    if (!application->call->returns_record) {
        const Term *result = outcome->result ? ours(application, outcome->result)
                                             : call_any_result(walk, application->call);
        if (result->kind == TERM_FRESH && is_nothing(state, result) && result->is_pointer)
            result = walk->terms.zero;
        call_return(walk, state, application->call,
                    answer && result->kind == TERM_UNKNOWN ? answer : result);
    }
    if (application->extras)
        erase_object(state, application->extras);
    return true;
}

State *call_summary(Walk *walk, State *state, const Call *call, const Summary *summary) {
    const Term *few[128];
    Application application = {
        walk, call, summary,
        .ours = summary->term_count <= G_N_ELEMENTS(few)
                    ? few
                    : pool_take(walk->pool, summary->term_count * sizeof(void *))};
    for (uint32_t i = call->signature->members.count; i < call->count; i++)
        if (call_prints_text(call, i) && call->signature->members.count)
            use(walk, state, call->arguments[i].value, true, NULL);
    for (uint32_t i = 0; i < summary->term_count; i++)
        application.ours[i] = translate(&application, state, &summary->terms[i]);
    walk->steps += summary->term_count / 4;
    find_possible(&application, state);
    bool has_answer =
        summary->is_pure && application.possible_count && summary->outcomes->result &&
        (application.possible_count > 1 || application.possible[0]->result->kind == TERM_UNKNOWN);
    const Term *answer = has_answer ? call_answer(walk, state, call) : NULL;
    walk->is_impure |= !summary->is_pure;
    if (summary->has_disturbs)
        slots_add_all(&walk->disturbs, summary->disturbs);

    State *first = NULL, **link = &first;
    for (uint32_t i = 0; i < application.possible_count; i++) {
        State *fork = i + 1 < application.possible_count ? state_copy(&walk->states, state)
                                                         : g_steal_pointer(&state);
        if (apply_outcome(&application, fork, application.possible[i], answer)) {
            *link = fork;
            link = &fork->next;
        } else {
            state_discard(&walk->states, fork);
        }
    }
    *link = NULL;
    if (state)
        state_discard(&walk->states, state);
    walk->has_dropped_paths |= !first && !summary->may_end_process;
    walk->may_end_process |= !first && summary->may_end_process;
    return first;
}
