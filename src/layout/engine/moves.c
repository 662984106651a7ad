/* Reaches a struct's best size with the fewest moves.
 *
 * The search walks the fields in their present order. At each one it may keep it, lift it out, or
 * first drop in a field of some class. Lifts and drops must balance by the end; the number allowed
 * rises from one until an order fits. A table of the fewest lifts and drops that each state would
 * need if they did not have to balance cuts off the branches that cannot fit.
 */
#include <string.h>

#include "layout/engine/order.h"
#include "layout/engine/puzzle.h"
#include "layout/hashes.h"

enum { EASY_STEPS = 200 };

typedef enum { STEP_KEEP, STEP_LIFT, STEP_DROP } StepKind;

typedef struct {
    StepKind kind;
    uint32_t subject; /* a position among the fields; for a drop, a class */
} Step;

typedef struct {
    uint32_t next, depth, lifts, drops;
    uint32_t owed; /* fields dropped in and not yet lifted from where they were */
    uint64_t position, waste, balance_hash;
} Progress;

/* By the next field, the position within the period, and the waste so far. */
typedef struct {
    uint16_t *needed; /* NULL when the table would be too large */
    uint64_t unit;    /* in bits: a byte, unless there are bit-fields */
    uint64_t positions, wastes;
} Bounds;

typedef struct {
    const Puzzle *puzzle;
    Bounds bounds;
    int32_t *balance; /* by class: lifts less drops */
    uint32_t *ahead;  /* by class: fields not yet passed */
    Step *steps;
    uint32_t step_count, move_limit;
    uint64_t waste_limit, steps_left;
    Hashes dead_ends;
} Search;

static bool extend(Search *search, Progress at);

static bool advance(const Search *search, Progress *at, Piece piece) {
    uint64_t start = piece_start(piece, at->position);
    at->waste += start - at->position;
    at->position = (start + piece.width) & (search->puzzle->period - 1);
    return at->waste <= search->waste_limit;
}

enum { OUT_OF_REACH = 2 * PUZZLE_SEARCH_DEPTH + 1, MOST_BOUND_STEPS = 1 << 23 };

static uint16_t *bound_at(const Search *search, Progress at) {
    const Bounds *bounds = &search->bounds;
    uint64_t position = (at.position & (search->puzzle->period - 1)) / bounds->unit;
    return &bounds->needed[(at.next * bounds->positions + position) * bounds->wastes +
                           at.waste / bounds->unit];
}

static unsigned bound_after(const Search *search, Progress at, uint32_t next, Piece piece) {
    at.next = next;
    return advance(search, &at, piece) ? *bound_at(search, at) : OUT_OF_REACH;
}

static unsigned bound_without_drop(const Search *search, Progress at) {
    const Puzzle *puzzle = search->puzzle;
    if (at.next == puzzle->count)
        return advance(search, &at, puzzle->tail) ? 0 : OUT_OF_REACH;
    Piece piece = puzzle->classes[puzzle->class_of[at.next]].piece;
    return MIN(bound_after(search, at, at.next + 1, piece),
               1 + bound_after(search, at, at.next + 1, (Piece){.align = 1}));
}

/* A drop leads to the same waste or more, so only states of one waste depend on each other. */
static void fill_bounds(const Search *search, Progress at) {
    const Puzzle *puzzle = search->puzzle;
    for (at.position = 0; at.position < puzzle->period; at.position += search->bounds.unit)
        *bound_at(search, at) = bound_without_drop(search, at);
    for (bool has_fallen = true; has_fallen;) {
        has_fallen = false;
        for (at.position = 0; at.position < puzzle->period; at.position += search->bounds.unit) {
            uint16_t *bound = bound_at(search, at);
            for (uint32_t class = 0; class < puzzle->class_count && *bound > 1; class ++) {
                unsigned dropped =
                    1 + bound_after(search, at, at.next, puzzle->classes[class].piece);
                has_fallen |= dropped < *bound;
                *bound = MIN(*bound, dropped);
            }
        }
    }
}

/* The table is made only when it costs no more than the search that it spares. */
static void find_bounds(Search *search, uint64_t effort) {
    const Puzzle *puzzle = search->puzzle;
    uint64_t bits = puzzle->start;
    for (uint32_t class = 0; class < puzzle->class_count; class ++)
        bits |= puzzle->classes[class].piece.width | puzzle->classes[class].piece.align |
                (puzzle->classes[class].piece.unit != 0);
    Bounds bounds = {.unit = bits % 8 ? 1 : 8};
    bounds.positions = puzzle->period / bounds.unit;
    bounds.wastes = search->waste_limit / bounds.unit + 1;
    double cells = (puzzle->count + 1.0) * (double)bounds.positions * (double)bounds.wastes;
    if (cells * puzzle->class_count > (double)MIN(effort * 64, MOST_BOUND_STEPS))
        return;
    bounds.needed = g_new(uint16_t, (size_t)cells);
    search->bounds = bounds;
    for (uint32_t next = puzzle->count + 1; next--;)
        for (uint64_t waste = bounds.wastes; waste--;)
            fill_bounds(search, (Progress){.next = next, .waste = waste * bounds.unit});
}

static bool take(Search *search, Progress at, StepKind kind, uint32_t subject) {
    search->steps[at.depth++] = (Step){kind, subject};
    return extend(search, at);
}

static bool try_keep(Search *search, Progress at, uint32_t class) {
    uint32_t field = at.next++;
    return search->balance[class] + (int32_t)search->ahead[class] >= 0 &&
           advance(search, &at, search->puzzle->classes[class].piece) &&
           take(search, at, STEP_KEEP, field);
}

static bool try_lift(Search *search, Progress at, uint32_t class) {
    at.owed -= search->balance[class] < 0;
    if (++at.lifts + at.owed > search->move_limit)
        return false;
    uint32_t field = at.next++;
    at.balance_hash += search->puzzle->classes[class].hash;
    search->balance[class]++;
    bool found = take(search, at, STEP_LIFT, field);
    search->balance[class]--;
    return found;
}

static bool try_drop(Search *search, Progress at, uint32_t class) {
    at.owed += search->balance[class] <= 0;
    if (at.lifts + at.owed > search->move_limit ||
        search->balance[class] + (int32_t)search->ahead[class] <= 0 ||
        !advance(search, &at, search->puzzle->classes[class].piece))
        return false;
    at.drops++;
    at.balance_hash -= search->puzzle->classes[class].hash;
    search->balance[class]--;
    bool found = take(search, at, STEP_DROP, class);
    search->balance[class]++;
    return found;
}

static bool extend(Search *search, Progress at) {
    const Puzzle *puzzle = search->puzzle;
    if (at.next == puzzle->count && at.lifts == at.drops) {
        search->step_count = at.depth;
        return advance(search, &at, puzzle->tail);
    }
    if (search->bounds.needed &&
        at.lifts + at.drops + *bound_at(search, at) > 2 * search->move_limit)
        return false;
    uint64_t key =
        hash_mix(hash_mix(at.balance_hash, at.waste), (uint64_t)at.next << 32 | at.lifts);
    if (!search->steps_left || hashes_seen(&search->dead_ends, key))
        return false;
    search->steps_left--;
    if (at.next < puzzle->count) {
        uint32_t class = puzzle->class_of[at.next];
        search->ahead[class]--;
        bool found = try_keep(search, at, class) || try_lift(search, at, class);
        search->ahead[class]++;
        if (found)
            return true;
    }
    for (uint32_t class = 0; class < puzzle->class_count; class ++)
        if (try_drop(search, at, class))
            return true;
    return false;
}

static void follow_steps(Search *search, uint32_t *order) {
    const Puzzle *puzzle = search->puzzle;
    for (uint32_t i = 0; i < search->step_count; i++) {
        Step step = search->steps[i];
        if (step.kind == STEP_KEEP)
            *order++ = puzzle->fields[step.subject];
        if (step.kind != STEP_DROP)
            continue;
        Step *lift = search->steps;
        while (lift->kind != STEP_LIFT || lift->subject == UINT32_MAX ||
               puzzle->class_of[lift->subject] != step.subject)
            lift++;
        *order++ = puzzle->fields[lift->subject];
        lift->subject = UINT32_MAX;
    }
}

static bool search_fewest(const Puzzle *puzzle, uint64_t waste_limit, uint64_t effort,
                          uint32_t *order) {
    if (puzzle->count > PUZZLE_SEARCH_DEPTH)
        return false;
    g_autofree int32_t *balance = g_new0(int32_t, puzzle->class_count);
    g_autofree uint32_t *ahead = g_new0(uint32_t, puzzle->class_count);
    g_autofree Step *steps = g_new(Step, 2 * puzzle->count);
    for (uint32_t i = 0; i < puzzle->count; i++)
        ahead[puzzle->class_of[i]]++;
    Search search = {.puzzle = puzzle, .balance = balance, .ahead = ahead, .steps = steps};
    search.waste_limit = waste_limit;
    search.steps_left = effort;
    bool found = false, has_bounds = false;
    while (!found && search.steps_left && ++search.move_limit <= puzzle->count) {
        if (!has_bounds && effort - search.steps_left > EASY_STEPS) {
            find_bounds(&search, effort);
            has_bounds = true;
        }
        hashes_empty(&search.dead_ends);
        found = extend(&search, (Progress){.position = puzzle->start});
    }
    hashes_clear(&search.dead_ends);
    g_free(search.bounds.needed);
    if (found)
        follow_steps(&search, order);
    return found;
}

static Puzzle stretch_of(const Puzzle *puzzle, uint32_t first, uint32_t end) {
    Puzzle stretch = *puzzle;
    stretch.fields += first;
    stretch.class_of += first;
    stretch.count = end - first;
    stretch.start = first ? 0 : puzzle->start;
    stretch.tail = end == puzzle->count ? puzzle->tail : (Piece){.align = 1};
    return stretch;
}

/* The second resort, for structs with many holes: stretches of fields that fill whole periods are
 * each packed alone, which also keeps every field near its place. The last gets all the slack. */
static bool search_stretches(const Puzzle *puzzle, uint64_t waste_limit, uint64_t effort,
                             uint32_t *order) {
    enum { TRIES = 8 };
    g_autofree uint32_t *starts = g_new0(uint32_t, puzzle->count + 1);
    uint32_t count = 1, failures = 0;
    uint64_t position = puzzle->start;
    for (uint32_t end = 1; end < puzzle->count && failures < TRIES * TRIES; end++) {
        position += puzzle->classes[puzzle->class_of[end - 1]].piece.width;
        if (position % puzzle->period)
            continue;
        Puzzle stretch = stretch_of(puzzle, starts[count - 1], end);
        if (search_fewest(&stretch, 0, effort / TRIES, order + starts[count - 1]))
            starts[count++] = end;
        else
            failures++;
    }
    for (uint32_t back = 1; back < count; back *= 2) {
        Puzzle rest = stretch_of(puzzle, starts[count - back], puzzle->count);
        if (search_fewest(&rest, waste_limit, effort, order + starts[count - back]))
            return true;
    }
    return false;
}

/* `order` has `kept` fields in their old order, then the rest. Of those, each group that fills
 * whole periods may stand between any two runs, and so goes back to where its first field was. */
static void send_groups_home(const Puzzle *puzzle, uint32_t kept, uint32_t *order) {
    uint64_t position = 0;
    for (uint32_t end = kept; end < puzzle->count;) {
        Piece piece = piece_of(&puzzle->type->fields.items[order[end++]]);
        position = piece_start(piece, position) + piece.width;
        if (position % puzzle->period)
            continue;
        uint32_t home = 0, count = end - kept;
        for (uint64_t at = 0, i = 0; i < kept; i++) {
            piece = piece_of(&puzzle->type->fields.items[order[i]]);
            bool starts_run = at % puzzle->period == 0;
            at = piece_start(piece, at) + piece.width;
            if (starts_run && order[i] > order[kept])
                break;
            home = i + 1;
        }
        g_autofree uint32_t *group = g_memdup2(order + kept, count * sizeof *order);
        memmove(order + home + count, order + home, (kept - home) * sizeof *order);
        memcpy(order + home, group, count * sizeof *order);
        kept = end;
    }
}

/* The third resort: runs of fields that fill whole periods stay, and only the rest are solved. */
static bool gather_misfits(const Puzzle *puzzle, uint64_t effort, uint32_t *order) {
    const Layout *type = puzzle->type;
    g_autofree uint32_t *misfits = g_new(uint32_t, puzzle->count);
    uint32_t kept = 0, misfit_count = 0;
    if (puzzle->start % puzzle->period)
        return false;
    for (uint32_t first = 0; first < puzzle->count;) {
        uint32_t last = first;
        uint64_t position = 0;
        bool tight;
        do {
            Piece piece = puzzle->classes[puzzle->class_of[last++]].piece;
            tight = piece_start(piece, position) == position;
            position += piece.width;
        } while (tight && position % puzzle->period && last < puzzle->count);
        if (!tight || position % puzzle->period)
            misfits[misfit_count++] = puzzle->fields[first++];
        else
            while (first < last)
                order[kept++] = puzzle->fields[first++];
    }
    g_auto(Puzzle) rest = puzzle_new(type, misfits, misfit_count);
    bool gave_up;
    if (!puzzle_solve(&rest, type->best_size, effort, order + kept, &gave_up))
        return false;
    if (puzzle->count <= PUZZLE_SEARCH_DEPTH)
        send_groups_home(puzzle, kept, order);
    return true;
}

/* The fields that stay are a longest increasing subsequence of the order. */
static void mark_moved(Order *order) {
    g_autofree uint32_t *ends = g_new(uint32_t, order->count);
    g_autofree uint32_t *previous = g_new(uint32_t, order->count);
    uint32_t length = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        uint32_t at = length;
        while (at && order->fields[ends[at - 1]] > order->fields[i])
            at--;
        previous[i] = at ? ends[at - 1] : UINT32_MAX;
        ends[at] = i;
        length = MAX(length, at + 1);
        order->moved[order->fields[i]] = true;
    }
    for (uint32_t i = length ? ends[length - 1] : UINT32_MAX; i != UINT32_MAX; i = previous[i])
        order->moved[order->fields[i]] = false;
    order->moved_count = order->count - length;
}

Order order_with_fewest_moves(const Layout *type, uint64_t effort) {
    uint32_t count;
    g_autofree uint32_t *fields = puzzle_movable_fields(type, &count);
    g_auto(Puzzle) puzzle = puzzle_new(type, fields, count);
    Order order = {.count = type->fields.count - type->inherited_count};
    order.fields = g_new(uint32_t, order.count);
    order.moved = g_new0(bool, type->fields.count);
    order.fields[order.count - 1] = type->fields.count - 1; /* the tail, if there is one */

    bool gave_up;
    uint64_t waste_limit = type->best_size * 8 - puzzle.used;
    if (!search_fewest(&puzzle, waste_limit, effort, order.fields) &&
        !search_stretches(&puzzle, waste_limit, effort, order.fields) &&
        !gather_misfits(&puzzle, effort, order.fields) &&
        !puzzle_solve(&puzzle, type->best_size, EFFORT_THOROUGH, order.fields, &gave_up))
        memcpy(order.fields, fields, count * sizeof *fields);
    order.size = c_size_in_order(type, order.fields);
    mark_moved(&order);
    return order;
}

void order_clear(Order *order) {
    g_free(order->fields);
    g_free(order->moved);
}
