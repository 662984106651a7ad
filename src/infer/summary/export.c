#include "infer/summary/export.h"

#include <xxhash.h>

#include "infer/domain/join.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"
#include "infer/summary/prune.h"

static Range result_range(Walk *walk, const State *state) {
    const Cell *cell = frame_result(walk, state);
    return cell ? range_of(state, cell->value) : RANGE_ANY;
}

/* Does it leave the caller's memory and objects as they were? */
static bool is_self_contained(const State *state) {
    EACH(const Cell, cell, state->cells)
        if (cell->base->is_input)
            return false;
    EACH(const Holding, holding, state->holdings)
        if (holding->object->is_input &&
            (holding->flags & (HELD_RELEASED | HELD_MOVED) || holding->references < 0))
            return false;
    return true;
}

static const Term *new_result(Walk *walk, const State *state) {
    const Cell *cell = frame_result(walk, state);
    return cell && cell->value->kind == TERM_FRESH && cell->value->is_pointer ? cell->value : NULL;
}

/* A block has moved only if there is a new one, although a join may have let the result be NULL. */
static void settle_move(Walk *walk, State *state) {
    const Cell *result = frame_result(walk, state);
    bool has_moved = false;
    EACH(const Holding, holding, state->holdings)
        has_moved |= holding->object->kind == TERM_PARAMETER &&
                     holding->flags &
                         (result && result->value->kind == TERM_FRESH ? HELD_RELEASED : HELD_MOVED);
    if (has_moved && result && result->value->is_pointer && result->value->kind != TERM_PLUS)
        state_set_fact(&walk->states, state, result->value, RANGE_NOT_ZERO);
}

static bool has_moved_to_nowhere(Walk *walk, const State *state) {
    const Type *signature = walk_type(walk, walk->function->symbol->type);
    EACH(const Holding, holding, state->holdings)
        if (holding->object->kind == TERM_PARAMETER && holding->flags & HELD_MOVED &&
            walk_type(walk, signature->target)->kind == TYPE_POINTER)
            return range_is(result_range(walk, state), 0);
    return false;
}

/* A constructor that fails only for want of memory is like malloc: its callers need one state for
 * both, until they test the result. */
static void fold_failures(Walk *walk) {
    bool fails = false, succeeds = false;
    const Type *type = function_result_type(walk->function);
    /* An untyped block is refused only for its size. */
    bool is_allocator =
        type->kind == TYPE_POINTER && walk_type(walk, type->target)->kind == TYPE_VOID;
    for (const Exit *exit = walk->exits; exit; exit = exit->next)
        is_allocator &=
            is_self_contained(exit->state) &&
            (new_result(walk, exit->state) || range_is(result_range(walk, exit->state), 0));
    for (const Exit *exit = walk->exits; is_allocator && exit; exit = exit->next)
        exit->state->lacks_memory |= !new_result(walk, exit->state);
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        if (!is_self_contained(exit->state))
            return;
        fails |= exit->state->lacks_memory && range_is(result_range(walk, exit->state), 0);
        succeeds |= !exit->state->lacks_memory && new_result(walk, exit->state);
    }
    for (Exit **link = &walk->exits; fails && succeeds && *link;) {
        State *state = (*link)->state;
        if (state->lacks_memory && range_is(result_range(walk, state), 0)) {
            *link = (*link)->next;
            continue;
        }
        const Term *fresh = new_result(walk, state);
        if (fresh && !range_has(range_of(state, fresh), 0)) {
            state_set_fact(&walk->states, state, fresh, RANGE_ANY);
            term_notes(fresh)->fails_without_memory = true;
        }
        link = &(*link)->next;
    }
}

/* Is the result the head of a list that now starts with the next node? */
static bool pops_result(Walk *walk, const State *state) {
    const Cell *result = frame_result(walk, state);
    const Term *node = result ? result->value : NULL;
    const Cell *head =
        node && node->kind == TERM_LOAD ? state_cell(state, node->a, (int32_t)node->number) : NULL;
    return head && head->value->kind == TERM_LOAD && head->value->a == node &&
           !(state_flags(state, node) & HELD_ESCAPED) && state_count_holders(state, node) == 1;
}

/* A function that allocates when its free list is empty is an allocator when it is not. */
static void count_pops_as_new(Walk *walk) {
    const Term *fresh = NULL;
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        const Cell *result = frame_result(walk, exit->state);
        fresh = result && result->value->is_pointer &&
                        state_flags(exit->state, result->value->root) & HELD_OWNED
                    ? result->value
                    : fresh;
    }
    for (const Exit *exit = walk->exits; fresh && exit; exit = exit->next) {
        if (!pops_result(walk, exit->state))
            continue;
        frame_result(walk, exit->state)->value = fresh;
        *walk_hold(walk, exit->state, fresh->root) =
            (Holding){.object = fresh->root, .flags = HELD_OWNED};
        state_set_fact(&walk->states, exit->state, fresh->root, RANGE_NOT_ZERO);
    }
}

/* A function that gives a new reference on one path does so too where it returns its argument with
 * the count raised. */
static void count_holds_as_new(Walk *walk) {
    const Term *fresh = NULL;
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        const Term *result = new_result(walk, exit->state);
        if (result && family_is_counted(result->detail) &&
            state_flags(exit->state, result) & HELD_OWNED)
            fresh = result;
    }
    for (const Exit *exit = walk->exits; fresh && exit; exit = exit->next) {
        Cell *result = frame_result(walk, exit->state);
        Holding *held = result && result->value->kind == TERM_PARAMETER
                            ? state_holding(exit->state, result->value)
                            : NULL;
        if (!held || held->references != 1 || held->flags & HELD_ESCAPED)
            continue;
        held->references = 0;
        held->flags |= HELD_SHARED;
        result->value = fresh;
        *walk_hold(walk, exit->state, fresh) = (Holding){
            .object = fresh, .flags = HELD_OWNED | HELD_REFERENCE | HELD_SHARED, .references = 1};
        state_set_fact(&walk->states, exit->state, fresh, RANGE_NOT_ZERO);
    }
}

static bool is_pending(Walk *walk, const State *state) {
    const Cell *cell = frame_result(walk, state);
    return cell && cell->value->is_pointer && cell->value->kind == TERM_UNKNOWN &&
           cell->value->detail == UNKNOWN_PENDING;
}

static int sign_class(Range range) {
    return (range.low < 0) | range_has(range, 0) << 1 | (range.high > 0) << 2;
}

/* Does it make an object that the other does not, and only for one value of an argument? */
static bool makes_by_request(const State *state, const State *other) {
    bool makes = false, is_asked = false;
    EACH(const Holding, holding, state->holdings)
        makes |= holding->flags & HELD_OWNED && !state_holding(other, holding->object);
    EACH(const Holding, holding, other->holdings)
        makes &= !(holding->flags & HELD_OWNED);
    EACH(const Fact, fact, state->facts)
        is_asked |= fact->term->kind == TERM_PARAMETER && range_is_single(fact->range) &&
                    !range_is(range_of(other, fact->term), fact->range.low);
    return makes && is_asked;
}

/* Outcomes are worth keeping apart when the caller can tell them apart and it matters. */
static uint32_t outcome_distance(Walk *walk, const State *a, const State *b) {
    uint32_t distance = join_distance(walk, a, b, DISTANCE_ANY);
    if (distance < DISTANCE_NULLABLE && (makes_by_request(a, b) || makes_by_request(b, a)))
        distance += DISTANCE_NULLABLE;
    Range of_a = result_range(walk, a), of_b = result_range(walk, b);
    if (distance >= DISTANCE_NULLABLE)
        return range_overlaps(of_a, of_b) ? distance : distance + 2 * DISTANCE_OWNER;
    if (a->lacks_memory != b->lacks_memory && !range_overlaps(of_a, of_b))
        return DISTANCE_FACT + distance;
    if (range_overlaps(of_a, of_b)) {
        bool has_flag = false;
        EACH(const Fact, fact, a->facts) {
            const Fact *theirs = fact->term->is_input ? state_fact(b, fact->term) : NULL;
            const Term *tested = fact->term->kind == TERM_BINARY ? fact->term->a : fact->term;
            has_flag |= theirs && tested->kind == TERM_PARAMETER &&
                        !range_overlaps(fact->range, theirs->range);
        }
        return has_flag && distance >= DISTANCE_WEAK ? distance : 0;
    }
    if (distance >= DISTANCE_WEAK)
        return 2 * distance;
    return sign_class(of_a) == sign_class(of_b) ? DISTANCE_FACT : 8 * DISTANCE_FACT;
}

/* A status that may be good or bad has lost its link to what was stored. */
static void blur_outputs(Walk *walk, State *state) {
    const Cell *result = frame_result(walk, state);
    Range range = result_range(walk, state);
    if (!result || result->value->is_pointer || !range_has(range, 0) || range_is_single(range) ||
        range.low == 0)
        return;
    EACH(const Cell, cell, state->cells) {
        Holding *holding =
            cell->base->kind == TERM_PARAMETER ? state_holding(state, cell->value->root) : NULL;
        if (holding && holding->flags & HELD_OWNED)
            holding->flags |= HELD_MAYBE_ABSENT;
    }
}

/* Returns the new number of states. */
static uint32_t add_outcome(Walk *walk, State **states, uint32_t count, State *state) {
    uint32_t best = UINT32_MAX, one = 0, other = count;
    states[count++] = state;
    for (uint32_t j = count; best && j-- > (count > MOST_OUTCOMES ? 1 : count - 1);) {
        for (uint32_t i = 0; best && i < j; i++) {
            uint32_t distance = outcome_distance(walk, states[i], states[j]);
            if (distance < best) {
                best = distance;
                one = i;
                other = j;
            }
        }
    }
    if (count <= MOST_OUTCOMES && best > (count > MOST_OUTCOMES / 2 ? DISTANCE_FACT : 0))
        return count;
    states[one] = join(walk, states[one], states[other]);
    prune(walk, states[one]);
    states[other] = states[count - 1];
    return count - 1;
}

static const Site *export_site(Pool *lasting, const Site *site) {
    return site ? pool_copy(lasting, site, sizeof *site) : NULL;
}

typedef struct {
    Walk *walk;
    Pool *lasting;
    GPtrArray *used; /* the walk's terms; each has its row in `held_mark` while it is copied */
    Term *terms;
    uint64_t hash;
} Copier;

static void gather(Copier *copier, const Term *term) {
    if (!term || term->seen_mark == copier->walk->mark)
        return;
    term_notes(term)->seen_mark = copier->walk->mark;
    gather(copier, term->a);
    gather(copier, term->b);
    g_ptr_array_add(copier->used, (void *)term);
}

static int compare_ids(const void *a, const void *b) {
    return (int)(*(const Term *const *)a)->id - (int)(*(const Term *const *)b)->id;
}

static const Term *copy_of(const Copier *copier, const Term *term) {
    return term ? &copier->terms[term->held_mark] : NULL;
}

/* The hash only decides whether another pass is worth its cost, so it covers ownership alone. */
static void mix(Copier *copier, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t words[] = {a, b, c};
    copier->hash += XXH3_64bits(words, sizeof words);
}

static void copy_terms(Copier *copier) {
    g_ptr_array_sort(copier->used, compare_ids);
    copier->terms = POOL_NEW(copier->lasting, Term, copier->used->len);
    for (guint i = 0; i < copier->used->len; i++) {
        Term *old = copier->used->pdata[i], *term = &copier->terms[i];
        old->held_mark = i;
        *term = *old;
        term->id = i;
        term->a = copy_of(copier, old->a);
        term->b = copy_of(copier, old->b);
        term->root = copy_of(copier, old->root);
        term->source = term->holder = NULL;
        term->holder_offset = 0;
        term->release = NULL;
        term->endings = 0;
        term->name = term->kind == TERM_LOAD ? NULL : term->name;
        term->origin = export_site(copier->lasting, old->origin);
    }
}

static void copy_state(Copier *copier, State *copy, const State *state) {
#define X(Item, list)                                                                              \
    copy->list.at = pool_copy(copier->lasting, state->list.at, state->list.count * sizeof(Item));  \
    copy->list.count = state->list.count;
    STATE_LISTS(X)
#undef X
    copy->lacks_memory = state->lacks_memory;
    copy->needs = state->needs;
    EACH(Cell, cell, copy->cells) {
        cell->base = copy_of(copier, cell->base);
        cell->value = copy_of(copier, cell->value);
        if (cell->value->has_fresh ||
            (cell->value->kind == TERM_PARAMETER && cell->value->is_pointer) ||
            (cell->base->kind == TERM_LOCAL && cell->value->is_pointer))
            mix(copier, cell->base->kind, (uint64_t)cell->offset,
                cell->value->kind << 8 | cell->value->detail);
    }
    EACH(Fill, fill, copy->fills) {
        fill->base = copy_of(copier, fill->base);
        fill->content = copy_of(copier, fill->content);
    }
    EACH(Holding, holding, copy->holdings) {
        holding->object = copy_of(copier, holding->object);
        holding->parent = copy_of(copier, holding->parent);
        holding->change = export_site(copier->lasting, holding->change);
        holding->use = export_site(copier->lasting, holding->use);
        holding->loss = export_site(copier->lasting, holding->loss);
        uint32_t telling =
            holding->flags & (holding->object->kind == TERM_PARAMETER
                                  ? HELD_RELEASED | HELD_ESCAPED | HELD_DRAINED | HELD_CLOBBERED
                                  : HELD_RELEASED | HELD_OWNED);
        if (telling || holding->references)
            mix(copier, holding->object->is_input ? (uint64_t)holding->object->number : 0, telling,
                (uint64_t)holding->references);
    }
    EACH(Fact, fact, copy->facts) {
        fact->term = copy_of(copier, fact->term);
    }
}

static const SlotSet *copy_slots(Pool *lasting, const SlotSet *set) {
    static const SlotSet none;
    return slots_folded(set) ? pool_copy(lasting, set, sizeof *set) : &none;
}

static void mark_kept(Walk *walk, State *state) {
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Term *object = state->cells.at[i].value->root;
        if (object->is_input && object != state->cells.at[i].base->root &&
            (state->cells.at[i].base->kind != TERM_LOCAL || !frame_result(walk, state)) &&
            term_is_object(object) && object->kind != TERM_GLOBAL &&
            (object->is_pointer || object->kind == TERM_PARAMETER))
            walk_hold(walk, state, object)->flags |= HELD_KEPT;
    }
}

static Summary *copy_summary(Walk *walk, Pool *lasting, State **states, uint32_t count) {
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    Copier copier = {walk, lasting, used, NULL, 0};
    for (uint32_t i = 0; i < count; i++) {
        mark_kept(walk, states[i]);
        blur_outputs(walk, states[i]);
    }
    walk->mark++;
    for (uint32_t i = 0; i < count; i++) {
        EACH(const Cell, cell, states[i]->cells) {
            gather(&copier, cell->base);
            gather(&copier, cell->value);
        }
        EACH(const Fill, fill, states[i]->fills) {
            gather(&copier, fill->base);
            gather(&copier, fill->content);
        }
        EACH(const Holding, holding, states[i]->holdings) {
            gather(&copier, holding->object);
            gather(&copier, holding->parent);
        }
        EACH(const Fact, fact, states[i]->facts)
            gather(&copier, fact->term);
    }
    copy_terms(&copier);
    Outcome *outcomes = POOL_NEW(lasting, Outcome, count);
    Summary *summary = POOL_NEW(lasting, Summary, 1);
    *summary = (Summary){outcomes,
                         count,
                         copier.terms,
                         used->len,
                         copy_slots(lasting, &walk->disturbs),
                         copy_slots(lasting, &walk->takes),
                         slots_folded(&walk->disturbs),
                         .is_recursive = walk->routine->cycle_size,
                         .may_end_process = walk->may_end_process || !count,
                         .has_disturbs = slots_folded(&walk->disturbs),
                         .is_pure = !walk->is_impure,
                         .is_cautious = !count && walk->has_dropped_paths};
    for (uint32_t i = 0; i < count; i++) {
        const Cell *result = frame_result(walk, states[i]);
        copy_state(&copier, &outcomes[i].state, states[i]);
        outcomes[i].result = result ? copy_of(&copier, result->value) : NULL;
        outcomes[i].result_range = result_range(walk, states[i]);
        summary->aliased_slots |= states[i]->aliased_slots;
    }
    for (guint i = 0; i < used->len; i++)
        ((Term *)used->pdata[i])->held_mark = 0;

    summary->hash = copier.hash;
    return summary;
}

/* The returns that reject each NULL argument become one outcome, in which no fact says so. */
static void note_guard(Walk *walk, State *state) {
    const Cell *result = frame_result(walk, state);
    EACH(const Fact, fact, state->facts)
        if (fact->term->kind == TERM_PARAMETER && fact->term->is_pointer &&
            range_is(fact->range, 0) && (!result || result->value->kind == TERM_CONSTANT) &&
            is_self_contained(state))
            state->needs |= NEEDS_NULL_ARGUMENT;
}

Summary *export_summary(Walk *walk, Pool *lasting) {
    walk->loop_depth = 0;
    walk_move_to(walk, NULL, &walk->function->symbol->span);
    count_pops_as_new(walk);
    count_holds_as_new(walk);
    bool has_settled = false;
    Exit *in_order = NULL;
    for (const Exit *exit = walk->exits; exit; exit = exit->next)
        has_settled |=
            !is_pending(walk, exit->state) && !range_is(result_range(walk, exit->state), 0);
    for (Exit *exit = walk->exits, *next; exit; exit = next) {
        next = exit->next;
        if (has_settled &&
            (is_pending(walk, exit->state) || has_moved_to_nowhere(walk, exit->state)))
            continue;
        note_guard(walk, exit->state);
        prune(walk, exit->state);
        settle_move(walk, exit->state);
        exit->next = in_order;
        in_order = exit;
    }
    walk->exits = in_order;
    fold_failures(walk);
    State *states[MOST_OUTCOMES + 1];
    uint32_t count = 0;
    for (const Exit *exit = walk->exits; exit; exit = exit->next)
        count = add_outcome(walk, states, count, exit->state);
    walk->exits = NULL;
    return copy_summary(walk, lasting, states, count);
}
