#include "infer/domain/collect.h"

#include "infer/domain/candidates.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"

enum { MOST_CELLS = 48, KEPT_OBJECTS = 24, KEPT_FACTS = 48 };

static void see(const Walk *walk, const Term *term) {
    for (; term && term->seen_mark != walk->mark; term = term->a) {
        term_notes(term)->seen_mark = walk->mark;
        see(walk, term->b);
    }
}

/* Returns whether a new object was reached. */
static bool hold(const Walk *walk, const Term *value) {
    const Term *object = value->root;
    if (!object->has_fresh || object->held_mark == walk->mark)
        return false;
    term_notes(object)->held_mark = walk->mark;
    if (object->kind == TERM_EITHER) {
        hold(walk, object->a);
        hold(walk, object->b);
    }
    return true;
}

static bool is_dead(const Walk *walk, const Term *base, uint32_t position) {
    if (position == NO_POSITION || !walk_declares(walk, base))
        return false;
    uint32_t local = (uint32_t)(base->number - walk->first_local);
    return !walk->flow.is_addressed[local] && !flow_is_live(&walk->flow, position, local);
}

static bool is_reachable(const Walk *walk, const State *state, const Term *object) {
    return object->kind != TERM_FRESH || object->held_mark == walk->mark ||
           state_flags(state, object) & HELD_ESCAPED;
}

static void hold_all(const Walk *walk, const State *state, uint32_t position) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        EACH(const Cell, cell, state->cells)
            if (cell->value->has_fresh && !is_dead(walk, cell->base, position) &&
                is_reachable(walk, state, cell->base->root))
                has_grown |= hold(walk, cell->value);
    }
}

static bool is_lost(const Walk *walk, const Holding *holding) {
    return holding->flags & HELD_OWNED && holding->object->held_mark != walk->mark;
}

static bool is_held_by_lost(const Walk *walk, const State *state, const Term *object) {
    EACH(const Cell, cell, state->cells) {
        const Holding *holder =
            cell->value->root == object ? state_holding(state, cell->base->root) : NULL;
        if (holder && holder->object != object && is_lost(walk, holder))
            return true;
    }
    return false;
}

static bool has_lost(Walk *walk, const State *state) {
    bool owns = false, is_any_lost = false;
    EACH(const Holding, holding, state->holdings)
        owns |= holding->flags & HELD_OWNED;
    if (!owns)
        return false;
    walk->mark++;
    hold_all(walk, state, NO_POSITION);
    EACH(const Holding, holding, state->holdings)
        is_any_lost |= is_lost(walk, holding);
    return is_any_lost;
}

static void disown_lost(Walk *walk, State *state, EndingKind kind) {
    EACH(Holding, holding, state->holdings) {
        if (!is_lost(walk, holding))
            continue;
        walk_note_ending(walk, holding->object, kind, NULL);
        holding->flags &= ~HELD_OWNED;
    }
}

void collect_orphans(Walk *walk, State *state) {
    if (has_lost(walk, state))
        disown_lost(walk, state, walk->blame.kind);
}

void collect_leaks(Walk *walk, State *state) {
    state->may_have_lost = false;
    if (!has_lost(walk, state))
        return;
    const Holding *oldest = NULL;
    bool has_reported = false;
    State *snapshot = NULL;
    walk->snapshot = &snapshot;
    EACH(const Holding, holding, state->holdings) {
        if (!is_lost(walk, holding))
            continue;
        oldest = oldest ? oldest : holding;
        if (!is_held_by_lost(walk, state, holding->object)) {
            propose_leak(walk, state, holding);
            has_reported = true;
        }
    }
    /* They all hold each other. */
    if (!has_reported)
        propose_leak(walk, state, oldest);
    walk->snapshot = NULL;
    disown_lost(walk, state, ENDING_UNREACHABLE);
}

/* Could a later statement come upon this term? */
static bool is_available(const Walk *walk, const Term *term) {
    if (!term || term->is_input || term->seen_mark == walk->mark)
        return true;
    switch (term->kind) {
    case TERM_LOCAL:
        return false;
    case TERM_UNKNOWN:
        if (term->detail != UNKNOWN_ANSWER)
            return false;
        break;
    case TERM_FRESH:
    case TERM_WITHIN:
    case TERM_INSIDE:
    case TERM_EITHER:
    case TERM_DEAD:
        return false;
    default:
        break;
    }
    return is_available(walk, term->a) && is_available(walk, term->b);
}

static bool is_kept_base(const Walk *walk, const Term *base) {
    return base->root->kind == TERM_LOCAL ? base == base->root || is_available(walk, base->b)
                                          : is_available(walk, base);
}

/* A long function writes more to outside memory than is worth carrying along. */
static void shed_cells(Walk *walk, State *state) {
    uint32_t newest = walk->stamp > MOST_CELLS ? walk->stamp - MOST_CELLS : 0;
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *cell = &state->cells.at[i];
        if (!term_is_private(cell->base->root) && cell->slot && cell->written_at <= newest &&
            !cell->value->has_fresh)
            forget_cell(walk, state, i);
    }
    drop_forgotten(walk, state);
}

static void drop_dead_locals(Walk *walk, State *state, uint32_t position) {
    hold_all(walk, state, position);
    Cell *kept = state->cells.at;
    EACH(Cell, cell, state->cells) {
        const Term *object = cell->value->root;
        bool may_own = object->has_fresh &&
                       (object->kind == TERM_EITHER || state_flags(state, object) & HELD_OWNED);
        if (!is_dead(walk, cell->base, position) || (may_own && hold(walk, object)))
            *kept++ = *cell;
    }
    state->cells.count = (uint32_t)(kept - state->cells.at);
    KEEP_IF(Fill, fill, state->fills, !is_dead(walk, fill->base, position));
}

/* Of an object that is neither ours nor an input, only a release or a count is worth knowing. */
static bool is_kept_holding(const Walk *walk, const Holding *holding) {
    const Term *object = holding->object;
    if (holding->flags & HELD_OWNED ||
        (holding->flags & (HELD_DETACHED | HELD_RELEASED | HELD_ESCAPED)) == HELD_DETACHED ||
        (object->kind == TERM_LOCAL && holding->flags && !(holding->flags & HELD_RELEASED)))
        return true;
    uint32_t telling = object->is_input || object->kind == TERM_LOCAL
                           ? UINT32_MAX
                           : HELD_RELEASED | HELD_AT_RISK | HELD_IDLE;
    return (holding->flags & telling || holding->references || object->kind == TERM_FRESH) &&
           is_available(walk, object);
}

static bool is_kept_fill(const Walk *walk, const Fill *fill) {
    const Term *base = fill->base;
    return base == base->root && (term_is_private(base) || base->is_input) &&
           is_kept_base(walk, base);
}

void collect_garbage(Walk *walk, State *state, uint32_t position) {
    if (state->cells.count > MOST_CELLS)
        shed_cells(walk, state);
    walk->mark++;
    walk->steps += state_size(state) / 8;
    if (position != NO_POSITION)
        drop_dead_locals(walk, state, position);
    for (uint32_t kept = 0, before = UINT32_MAX; kept != before && kept != state->cells.count;) {
        before = kept;
        kept = 0;
        EACH(const Cell, cell, state->cells) {
            if (is_kept_base(walk, cell->base)) {
                kept++;
                see(walk, cell->value);
            }
        }
    }
    KEEP_IF(Cell, cell, state->cells, is_kept_base(walk, cell->base));
    KEEP_IF(Fill, fill, state->fills, is_kept_fill(walk, fill));
    EACH(const Fill, fill, state->fills)
        see(walk, fill->content);
    EACH(const Holding, holding, state->holdings)
        if (holding->parent && holding->object->seen_mark == walk->mark)
            for (const Term *parent = holding->parent; parent && parent->seen_mark != walk->mark;
                 parent = state_parent(state, parent))
                see(walk, parent);
    KEEP_IF(Holding, holding, state->holdings, is_kept_holding(walk, holding));
    /* Memory of a local that was never written is read as loads from it. */
    if (position != NO_POSITION)
        EACH(const Fact, fact, state->facts)
            if (fact->term->source && fact->term->source->kind == TERM_LOCAL &&
                !is_dead(walk, fact->term->source, position))
                see(walk, fact->term->source);
    KEEP_IF(Fact, fact, state->facts, is_available(walk, fact->term) && !range_is_any(fact->range));
}

static void shed_objects(Walk *walk, State *state) {
    uint32_t kept = 0;
    Blame outer = walk_blame(walk, ENDING_STATE_LIMIT, NULL);
    for (uint32_t i = state->holdings.count; i--;)
        if (state->holdings.at[i].object->kind == TERM_FRESH && ++kept > KEPT_OBJECTS)
            escape(walk, state, state->holdings.at[i].object);
    for (uint32_t i = 0; i < state->cells.count; i++) {
        Cell *cell = &state->cells.at[i];
        if (cell->value->root->kind != TERM_FRESH ||
            !(state_flags(state, cell->value->root) & HELD_ESCAPED))
            continue;
        if (!term_is_private(cell->base->root))
            forget_cell(walk, state, i);
        else if (cell->base->kind == TERM_LOCAL && !state_fill(state, cell->base, cell->offset))
            cell->bits = 0;
    }
    KEEP_IF(Cell, cell, state->cells, cell->bits);
    drop_forgotten(walk, state);
    walk->blame = outer;
}

void collect_oldest(Walk *walk, State *state) {
    shed_objects(walk, state);
    const Fact *newest = &state->facts.at[MAX(state->facts.count, KEPT_FACTS) - KEPT_FACTS];
    KEEP_IF(Fact, fact, state->facts, fact >= newest || fact->term->has_fresh);
    collect_garbage(walk, state, NO_POSITION);
}
