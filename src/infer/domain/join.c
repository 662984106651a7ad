#include "infer/domain/join.h"

#include "infer/domain/candidates.h"
#include "infer/domain/collect.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

enum { MOST_RENAMES = 24, MOST_CHOICES = 4, MANY_HOLDINGS = 48, RECENT_STAMPS = 16 };

/* One pass over two states that either measures their distance or builds their join. */
typedef struct {
    Walk *walk;
    const State *a, *b;
    State *joined; /* NULL when measuring */
    int64_t key;
    uint32_t distance, enough;
    const Term **escaping; /* what must escape once the join is whole */
    uint32_t escaping_count;
} Meeting;

static bool exists_in(const State *state, const Term *object) {
    return object->kind != TERM_FRESH || state_holding(state, object);
}

/* Finds two new objects, one in each state only, that sit in the same place. */
static bool find_counterparts(const State *a, const State *b, const Term **of_a,
                              const Term **of_b) {
    EACH(const Cell, cell, b->cells) {
        *of_b = cell->value->root;
        if ((*of_b)->kind != TERM_FRESH || state_holding(a, *of_b))
            continue;
        const Cell *other = state_cell(a, cell->base, cell->offset);
        *of_a = other ? other->value->root : NULL;
        if (*of_a && *of_a != *of_b && (*of_a)->kind == TERM_FRESH &&
            ((*of_a)->detail == (*of_b)->detail ||
             (state_parent(a, *of_a) && state_parent(b, *of_b))) &&
            !state_holding(b, *of_a) && state_holding(a, *of_a) && state_holding(b, *of_b))
            return true;
    }
    return false;
}

/* Returns `b`, or a copy in which its new objects have the names that `a` uses. */
static State *aligned(Walk *walk, const State *a, const State *b, bool will_join) {
    State *copy = (State *)b;
    const Term *of_a = NULL, *of_b = NULL;
    for (int i = 0; i < MOST_RENAMES && find_counterparts(a, copy, &of_a, &of_b); i++) {
        if (copy == b)
            copy = state_copy(&walk->states, b);
        if (will_join) {
            term_notes(of_a)->was_given_up |= of_b->was_given_up;
            term_notes(of_a)->fails_without_memory &=
                of_b->fails_without_memory || !range_has(range_of(b, of_b), 0);
        }
        substitute(walk, copy, of_b, of_a);
        walk->steps += state_size(copy) / 8;
    }
    return copy;
}

/* A replay has few paths to spare, and spends none on objects that no candidate is about. */
static bool is_beside_the_point(const Walk *walk, const Term *object) {
    return walk->replay && walk->replay->origin && object->kind == TERM_FRESH && object->origin &&
           object->origin->span != walk->replay->origin;
}

/* By us, or by a parent that we may yet release. */
static bool is_owned(const State *state, const Term *value) {
    const Holding *holding =
        value->root->kind == TERM_FRESH ? state_holding(state, value->root) : NULL;
    return holding && (holding->flags & HELD_OWNED ||
                       (holding->parent &&
                        !(holding->flags & (HELD_BORROWED | HELD_ESCAPED | HELD_RELEASED))));
}

/* Would releasing or using it be a fault? */
static bool is_hazard(const State *state, const Term *value) {
    return value->root->kind == TERM_DEAD || state_flags(state, value->root) & HELD_RELEASED;
}

static bool is_only_in(const State *state, const Term *value, const State *other,
                       const Term *instead) {
    return value->root->kind == TERM_FRESH && is_owned(state, value) &&
           !state_holding(other, value->root) && is_nothing(other, instead);
}

/* Memory that is not ours, nor a parameter's own, nor a global's own. */
static bool is_remote(const Term *base) {
    return base->root->kind > TERM_VARARGS;
}

static uint32_t value_distance(const Meeting *meeting, const Cell *cell, const Term *x,
                               const Term *y) {
    const State *a = meeting->a, *b = meeting->b;
    if ((is_beside_the_point(meeting->walk, x->root) || !x->has_fresh) &&
        (is_beside_the_point(meeting->walk, y->root) || !y->has_fresh) &&
        (x->has_fresh || y->has_fresh))
        return DISTANCE_FACT;
    if (is_owned(a, x) || is_owned(b, y)) {
        if (x->root == y->root)
            return x->kind != TERM_WITHIN && y->kind != TERM_WITHIN &&
                           (x == x->root || y == y->root) && !meeting->walk->loop_depth
                       ? DISTANCE_NULLABLE
                       : 0;
        if (is_remote(cell->base))
            return DISTANCE_FACT;
        return is_only_in(a, x, b, y) || is_only_in(b, y, a, x) ? DISTANCE_NULLABLE
                                                                : DISTANCE_OWNER;
    }
    if (is_hazard(a, x) != is_hazard(b, y))
        return is_remote(cell->base) ? 0 : DISTANCE_NULLABLE;
    if (is_remote(cell->base))
        return 0;
    /* An output that is left as it was may still hold what the caller has released. */
    if (cell->base->kind == TERM_PARAMETER && !cell->slot && cell->bits == POINTER_BITS &&
        (x->kind == TERM_CONSTANT || y->kind == TERM_CONSTANT) &&
        (term_parent(x) == cell->base || term_parent(y) == cell->base) &&
        x->is_pointer != y->is_pointer && (a->lacks_memory || b->lacks_memory))
        return DISTANCE_NULLABLE;
    bool is_local = cell->base->kind == TERM_LOCAL;
    if (x->root != y->root && (x->is_pointer || y->is_pointer)) {
        bool is_static = x->kind == TERM_LITERAL && y->kind == TERM_LITERAL;
        if (term_is_argument(x->root) || term_is_argument(y->root) || x->root->kind == TERM_LOCAL ||
            y->root->kind == TERM_LOCAL ||
            (!is_static && is_local && (x->kind == TERM_LITERAL || y->kind == TERM_LITERAL)))
            return DISTANCE_WEAK;
    }
    if (!is_local)
        return 0;
    Range of_x = range_of(a, x), of_y = range_of(b, y);
    return range_has(of_x, 0) != range_has(of_y, 0) || range_is(of_x, 0) != range_is(of_y, 0) ||
                   (!x->is_pointer && !range_overlaps(of_x, of_y))
               ? DISTANCE_FACT
               : 0;
}

static void escape_later(Meeting *meeting, const Term *value) {
    meeting->escaping[meeting->escaping_count++] = value;
}

static bool is_followed(const Term *value) {
    const Term *root = value->root;
    return (value->is_pointer || value->has_fresh || value->kind == TERM_PARAMETER ||
            value->kind == TERM_EITHER) &&
           term_is_object(root) && root->kind != TERM_UNKNOWN && root->kind != TERM_DEAD;
}

static bool is_worth_following(const State *state, const Term *value) {
    return is_followed(value) && !(state_flags(state, value->root) & HELD_ESCAPED);
}

static int count_choices(const Term *value) {
    const Term *root = value->root;
    return root->kind == TERM_EITHER ? count_choices(root->a) + count_choices(root->b) : 1;
}

static const Term *joined_value(Meeting *meeting, const Term *x, const Term *y) {
    Terms *terms = &meeting->walk->terms;
    const State *a = meeting->a, *b = meeting->b;
    const Term *value;
    if (is_only_in(a, x, b, y) && x == x->root) {
        value = x;
    } else if (is_only_in(b, y, a, x) && y == y->root) {
        value = y;
    } else if (x->root == y->root && x->is_pointer && term_is_object(x->root)) {
        value = term_unique(terms, TERM_WITHIN, x->root, NULL);
    } else if ((is_worth_following(a, x) || is_worth_following(b, y)) &&
               MAX(x->depth, y->depth) < DEEPEST_TERM - 2 &&
               count_choices(x) + count_choices(y) <= MOST_CHOICES) {
        value = term_intern(terms, TERM_EITHER, 0, meeting->key, x, y);
        if (is_owned(a, x) || is_owned(b, y))
            escape_later(meeting, value);
    } else {
        value = term_leaf(terms, TERM_UNKNOWN,
                          meeting->key * 0x1000003 + (int64_t)x->id * 0x1003 + y->id);
        term_notes(value)->is_pointer = x->is_pointer || y->is_pointer;
        if (is_followed(x))
            escape_later(meeting, x);
        if (is_followed(y))
            escape_later(meeting, y);
    }
    if (value == x || value == y)
        walk_hold(meeting->walk, meeting->joined, value)->flags |= HELD_MAYBE_ABSENT;
    if (!value->name)
        term_notes(value)->name = x->name ? x->name : y->name;
    state_set_fact(&meeting->walk->states, meeting->joined, value,
                   range_join(range_of(a, x), range_of(b, y)));
    return value;
}

/* In outside memory a join of two values is kept only where it still says who owns what. */
static bool is_worth_a_cell(const Meeting *meeting, const Cell *cell, const Term *x,
                            const Term *y) {
    if (is_only_in(meeting->a, x, meeting->b, y) || is_only_in(meeting->b, y, meeting->a, x))
        return true;
    /* A capacity that is not zero says that its buffer exists. */
    if (!x->is_pointer && !y->is_pointer && !is_remote(cell->base) &&
        !range_has(range_of(meeting->a, x), 0) && !range_has(range_of(meeting->b, y), 0))
        return true;
    return x->root == y->root &&
           (x->root->kind == TERM_FRESH || (cell->base->kind == TERM_PARAMETER && x->is_pointer));
}

static const Term *forgotten_value(Meeting *meeting, const Cell *cell, const Term *x,
                                   const Term *y) {
    for (const Term *old = x; old; old = old == x ? y : NULL)
        if (is_followed(old) &&
            !(old->kind == TERM_LOAD && old->a == cell->base && old->number == cell->offset))
            escape_later(meeting, old);
    return term_intern(&meeting->walk->terms, TERM_UNKNOWN, UNKNOWN_FORGOTTEN,
                       meeting->key * WHOLE_OBJECT + cell->offset, cell->base, NULL);
}

static bool holds_pointer(const Walk *walk, Slot slot) {
    const Member *member = slot_member(walk->program, slot);
    return !member || member_type(member)->kind >= TYPE_POINTER;
}

/* What a state holds where only the other has a cell; NULL when any value will do. */
static const Term *unwritten_value(Meeting *meeting, const State *state, const Cell *cell) {
    const Term *root = cell->base->root;
    if (!exists_in(state, root) || is_absent(state, root) ||
        state_flags(state, root) & HELD_RELEASED)
        return NULL;
    if (term_is_private(root) && cell->base == root && !state_fill(state, root, cell->offset))
        return is_owned(state == meeting->a ? meeting->b : meeting->a, cell->value)
                   ? meeting->walk->terms.zero
                   : NULL;
    return load_unwritten(meeting->walk, state, cell_address(cell),
                          cell->value->is_pointer ||
                              (cell->bits == POINTER_BITS && cell->value->kind == TERM_CONSTANT &&
                               holds_pointer(meeting->walk, cell->slot)));
}

static void meet_cells(Meeting *meeting, const Cell *of_a, const Cell *of_b) {
    Cell cell = of_a ? *of_a : *of_b;
    if (!of_a || !of_b || of_a->value != of_b->value) {
        if (!meeting->joined && !(of_a && of_b) && cell.base->kind != TERM_LOCAL && cell.slot &&
            !cell.value->is_pointer && !cell.value->has_fresh)
            return;
        const Term *x = of_a ? of_a->value : unwritten_value(meeting, meeting->a, of_b);
        const Term *y = of_b ? of_b->value : unwritten_value(meeting, meeting->b, of_a);
        if (x && y && x != y) {
            if (meeting->joined && !term_is_private(cell.base->root) &&
                (cell.slot || cell.base->kind != TERM_PARAMETER) &&
                !is_worth_a_cell(meeting, &cell, x, y))
                cell.value = forgotten_value(meeting, &cell, x, y);
            else if (meeting->joined)
                cell.value = joined_value(meeting, x, y);
            else
                meeting->distance += value_distance(meeting, &cell, x, y);
        }
    }
    if (!meeting->joined)
        return;
    if (of_a && of_b) {
        cell.written_at = MAX(of_a->written_at, of_b->written_at);
        if (of_b->stepping && of_b->stepping != cell.stepping)
            cell.stepping = cell.stepping ? STEP_ANY : of_b->stepping;
    }
    State *joined = meeting->joined;
    const Cell *last = joined->cells.count ? &joined->cells.at[joined->cells.count - 1] : NULL;
    if (last && last->base == cell.base && last->offset + last->bits > cell.offset)
        escape_later(meeting, cell.value);
    else
        *state_insert_cells(&meeting->walk->states, joined, joined->cells.count) = cell;
}

static uint32_t holding_distance(const Holding *x, const Holding *y) {
    uint32_t differing = x->flags ^ y->flags;
    const Term *object = x->object;
    if (x->flags & y->flags & (HELD_ESCAPED | HELD_RELEASED) && !(differing & HELD_RELEASED))
        return 0;
    if (differing & (HELD_OWNED | HELD_ELEMENTS))
        return differing & HELD_OWNED ? DISTANCE_OWNER : DISTANCE_WEAK;
    if (differing & HELD_RELEASED || x->references != y->references)
        return object->kind == TERM_PARAMETER || object->kind == TERM_FRESH ? DISTANCE_OWNER
               : object->depth > 1 && object->is_input && !object->name     ? DISTANCE_FACT
                                                                            : DISTANCE_NULLABLE;
    if (differing & HELD_FILLED)
        return DISTANCE_NULLABLE;
    if (differing & HELD_DETACHED || (differing & HELD_ESCAPED && x->flags & HELD_DETACHED))
        return DISTANCE_WEAK;
    if (differing & (HELD_ESCAPED | HELD_IDLE) && object->kind == TERM_PARAMETER &&
        object->is_pointer)
        return (x->flags | y->flags) & HELD_HANDLE ? DISTANCE_OWNER : DISTANCE_WEAK;
    return 0;
}

/* Was the object never there on this path, or dealt with as part of something else? */
static bool is_moot(const State *state, const Term *object) {
    if (state_flags(state, object) & HELD_IDLE || is_absent(state, object))
        return true;
    return object->has_fresh && !exists_in(state, term_outermost(object));
}

/* Most pairs are alike, or differ only in use. */
static bool is_no_distance(const Holding *of_a, const Holding *of_b) {
    uint32_t differing = (of_a ? of_a->flags : 0) ^ (of_b ? of_b->flags : 0);
    return !(differing & ~(HELD_USED | HELD_SURELY_USED | HELD_CLOBBERED | HELD_HAVOCKED)) &&
           (of_a ? of_a->references : 0) == (of_b ? of_b->references : 0);
}

static void meet_holdings(Meeting *meeting, const Holding *of_a, const Holding *of_b) {
    if (!meeting->joined && (is_no_distance(of_a, of_b) ||
                             is_beside_the_point(meeting->walk, (of_a ? of_a : of_b)->object)))
        return;
    if (meeting->joined && of_a && of_b && !memcmp(of_a, of_b, sizeof *of_a)) {
        *state_insert_holdings(&meeting->walk->states, meeting->joined,
                               meeting->joined->holdings.count) = *of_a;
        return;
    }
    Holding holding = of_a ? *of_a : *of_b, nothing = {.object = holding.object};
    const Holding *x = of_a ? of_a : &nothing, *y = of_b ? of_b : &nothing;
    if (x->flags != y->flags || x->references != y->references) {
        if (!meeting->joined && !holding_distance(x, y))
            return;
        bool is_moot_a = is_moot(meeting->a, holding.object),
             is_moot_b = !is_moot_a && is_moot(meeting->b, holding.object);
        if (is_moot_a || is_moot_b) {
            holding = is_moot_a ? *y : *x;
            /* `realloc` on one path, and on the other a `malloc` that may yet have failed. */
            if (!meeting->joined && holding.flags & HELD_MOVED &&
                meeting->walk->stamp - holding.changed_at < RECENT_STAMPS)
                meeting->distance += DISTANCE_NULLABLE;
            if (holding.flags & HELD_RELEASED && holding.object->kind == TERM_FRESH)
                holding.flags |= HELD_MAYBE_ABSENT;
        } else if (!meeting->joined) {
            meeting->distance += holding_distance(x, y);
        } else {
            uint32_t needs_both = HELD_OWNED | HELD_RELEASED | HELD_MOVED | HELD_SURELY_USED |
                                  HELD_COUNTED | HELD_TAKEN | HELD_BORROWED | HELD_RETAINED;
            holding.flags = ((x->flags | y->flags) & ~needs_both) | (x->flags & y->flags);
            holding.use = x->use ? x->use : y->use;
            holding.loss = x->loss ? x->loss : y->loss;
            holding.cause = x->loss ? x->cause : y->cause;
            holding.kept_in = x->kept_in == y->kept_in ? x->kept_in : 0;
            holding.change = x->change ? x->change : y->change;
            if ((x->flags ^ y->flags) &
                    (HELD_OWNED | HELD_RELEASED | HELD_ESCAPED | HELD_COUNTED) ||
                x->references != y->references) {
                if ((x->flags | y->flags) & HELD_OWNED && !(holding.flags & HELD_OWNED))
                    walk_note_ending(meeting->walk, holding.object, ENDING_JOIN, NULL);
                holding.flags &= ~HELD_COUNTED;
                holding.references =
                    x->references == y->references && x->references < 0 ? x->references : 0;
                if (!holding.object->is_input || !(holding.flags & HELD_ESCAPED)) {
                    holding.flags &= ~HELD_ESCAPED;
                    escape_later(meeting, holding.object);
                }
            }
        }
    }
    if (!meeting->joined)
        return;
    holding.aliased_slots = x->aliased_slots | y->aliased_slots;
    if (of_a && of_b && x->parent != y->parent)
        holding.parent = NULL;
    if (x->flags & y->flags & HELD_RELEASED && x->release_offset != y->release_offset)
        holding.release_offset = OFFSET_UNKNOWN;
    if (x->flags & y->flags & HELD_RELEASED && x->family != y->family)
        holding.family = FAMILY_ANY;
    *state_insert_holdings(&meeting->walk->states, meeting->joined,
                           meeting->joined->holdings.count) = holding;
}

static void meet_facts(Meeting *meeting, const Fact *of_a, const Fact *of_b) {
    const Term *term = of_a ? of_a->term : of_b->term;
    if (!meeting->joined) {
        const Term *tested = term->kind == TERM_BINARY ? term->a : term;
        if (of_a && of_b && tested->kind == TERM_PARAMETER &&
            !range_overlaps(of_a->range, of_b->range))
            meeting->distance += DISTANCE_FACT;
        else if (meeting->walk->replay && (tested->is_retested || !tested->is_input) && of_a &&
                 of_b)
            meeting->distance +=
                memcmp(&of_a->range, &of_b->range, sizeof(Range)) ? DISTANCE_FACT : 0;
        return;
    }
    Range range = of_a ? of_a->range : of_b->range;
    const State *other = of_a ? meeting->b : meeting->a;
    if (of_a && of_b)
        range = range_join(range, of_b->range);
    else if (exists_in(other, term) &&
             !(term->kind == TERM_LOAD && is_absent(other, term->a->root)))
        range = term->kind == TERM_BINARY ? range_join(range, range_of(other, term)) : RANGE_ANY;
    if (!range_is_any(range))
        *state_insert_facts(&meeting->walk->states, meeting->joined, meeting->joined->facts.count) =
            (Fact){term, range};
}

/* Calls `meet` for each key of two sorted lists. `order` compares the items x and y. */
#define MEET_LISTS(Item, list, meet, order)                                                        \
    for (const Item *x = meeting->a->list.at, *x_end = x + meeting->a->list.count,                 \
                    *y = meeting->b->list.at, *y_end = y + meeting->b->list.count;                 \
         (x != x_end || y != y_end) && meeting->distance < meeting->enough;) {                     \
        int64_t side = x == x_end ? 1 : y == y_end ? -1 : (order);                                 \
        meet(meeting, side <= 0 ? x : NULL, side >= 0 ? y : NULL);                                 \
        x += side <= 0;                                                                            \
        y += side >= 0;                                                                            \
    }

static void meet_all(Meeting *meeting) {
    meeting->walk->steps += state_size(meeting->a) / 8 + 1;
    MEET_LISTS(Holding, holdings, meet_holdings,
               x->object == y->object ? 0 : (int64_t)x->object->id - y->object->id)
    MEET_LISTS(Fact, facts, meet_facts, x->term == y->term ? 0 : (int64_t)x->term->id - y->term->id)
    MEET_LISTS(Cell, cells, meet_cells,
               x->base == y->base ? (int64_t)x->offset - y->offset
                                  : (int64_t)x->base->id - y->base->id)
}

/* `p = realloc(p, n)` has just failed, which is a leak only if nothing goes on to write to `p`. */
static bool may_yet_crash(const Walk *walk, const State *state) {
    const Candidate *last =
        state->lacks_memory && state->pending ? state->pending->candidate : NULL;
    return last && last->is_tentative && last->statement &&
           walk->stamp - state->pending->stamp < RECENT_STAMPS;
}

uint32_t join_distance(Walk *walk, const State *a, const State *b, uint32_t enough) {
    State *renamed = aligned(walk, a, b, false);
    Meeting meeting = {.walk = walk, .a = a, .b = renamed, .enough = enough};
    meeting.distance = may_yet_crash(walk, a) != may_yet_crash(walk, b) ? DISTANCE_OWNER : 0;
    meet_all(&meeting);
    if (renamed != b)
        state_discard(&walk->states, renamed);
    return meeting.distance;
}

static void join_fills(Meeting *meeting, const State *one, const State *other) {
    Walk *walk = meeting->walk;
    EACH(const Fill, fill, one->fills) {
        const Term *content = fill->content, *root = fill->base->root;
        const Fill *theirs = state_fill(other, fill->base, fill->from);
        bool is_shared = theirs && theirs->from == fill->from && theirs->to == fill->to;
        if (is_shared && one == meeting->b)
            continue;
        bool agrees = theirs && theirs->content == content && theirs->to >= fill->to;
        if (!agrees && exists_in(other, root) && !is_absent(other, root) &&
            (theirs || content == walk->terms.zero))
            content = term_intern(&walk->terms,
                                  content->kind == TERM_UNKNOWN ? TERM_UNKNOWN : TERM_INSIDE, 0,
                                  meeting->key, root, NULL);
        if (content != walk->terms.zero || one == meeting->a || !theirs)
            fill_with(walk, meeting->joined,
                      (Address){fill->base, fill->from, (uint32_t)(fill->to - fill->from), 0},
                      content);
    }
}

State *join(Walk *walk, State *a, State *b) {
    if (a->lacks_memory && !b->lacks_memory)
        return join(walk, b, a);
    State *renamed = aligned(walk, a, b, true), *joined = state_new(&walk->states);
    uint32_t most_escaping = 3 * (state_size(a) + state_size(b));
    const Term *few[256];
    g_autofree const Term **many =
        most_escaping > G_N_ELEMENTS(few) ? g_new(const Term *, most_escaping) : NULL;
    Meeting meeting = {
        walk, a, renamed, joined, -(int64_t)++walk->mark, 0, DISTANCE_ANY, many ? many : few, 0};
    meet_all(&meeting);
    join_fills(&meeting, a, renamed);
    join_fills(&meeting, renamed, a);
    joined->trail = a->trail;
    joined->pending = pending_join(walk, a->pending, b->pending);
    joined->aliased_slots = a->aliased_slots | b->aliased_slots;
    joined->arrived_at = MAX(a->arrived_at, b->arrived_at);
    joined->is_defensive = a->is_defensive && b->is_defensive;
    joined->needs = a->needs & b->needs;
    joined->lacks_memory = a->lacks_memory && b->lacks_memory;
    Blame outer = walk_blame(walk, ENDING_JOIN, NULL);
    for (uint32_t i = 0; i < meeting.escaping_count; i++)
        escape(walk, joined, meeting.escaping[i]);
    drop_forgotten(walk, joined);
    collect_orphans(walk, joined);
    walk->blame = outer;
    /* Each arm of a long switch leaves something behind. */
    if (joined->holdings.count > MANY_HOLDINGS)
        collect_garbage(walk, joined, NO_POSITION);
    if (renamed != b)
        state_discard(&walk->states, renamed);
    state_discard(&walk->states, a);
    state_discard(&walk->states, b);
    return joined;
}
