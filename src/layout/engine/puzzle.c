/* Finds the smallest size: a greedy pass, then a depth-first search for anything smaller. */
#include "layout/engine/puzzle.h"

#include <stdlib.h>
#include <string.h>

#include "layout/engine/order.h"
#include "layout/hashes.h"

static const LayoutField *tail_of(const Layout *type) {
    if (type->fields.count == type->inherited_count)
        return NULL;
    const LayoutField *last = &type->fields.items[type->fields.count - 1];
    return last->is_tail ? last : NULL;
}

uint32_t *puzzle_movable_fields(const Layout *type, uint32_t *count) {
    *count = type->fields.count - type->inherited_count - (tail_of(type) != NULL);
    uint32_t *fields = g_new(uint32_t, *count + 1);
    for (uint32_t i = 0; i < *count; i++)
        fields[i] = type->inherited_count + i;
    return fields;
}

static Piece reduced_piece(const Puzzle *puzzle, uint32_t index) {
    Piece piece = piece_of(&puzzle->type->fields.items[puzzle->fields[index]]);
    if (!piece.unit)
        piece.width &= puzzle->period - 1;
    return piece;
}

static int compare_classes(const void *left, const void *right) {
    Piece a = ((const PieceClass *)left)->piece, b = ((const PieceClass *)right)->piece;
    if (a.align != b.align)
        return a.align > b.align ? -1 : 1;
    if (a.unit != b.unit)
        return a.unit < b.unit ? -1 : 1;
    return (a.width < b.width) - (a.width > b.width);
}

static void classify(Puzzle *puzzle) {
    PieceClass *classes = puzzle->classes;
    for (uint32_t i = 0; i < puzzle->count; i++)
        classes[i] = (PieceClass){reduced_piece(puzzle, i), hash_mix(1, i), 0};
    qsort(classes, puzzle->count, sizeof *classes, compare_classes);
    for (uint32_t i = 0; i < puzzle->count; i++)
        if (!i || compare_classes(&classes[puzzle->class_count - 1], &classes[i]))
            classes[puzzle->class_count++] = classes[i];
    for (uint32_t i = 0; i < puzzle->count; i++) {
        PieceClass key = {.piece = reduced_piece(puzzle, i)};
        PieceClass *class =
            bsearch(&key, classes, puzzle->class_count, sizeof key, compare_classes);
        class->count++;
        puzzle->class_of[i] = class - classes;
    }
}

static uint64_t bits_used(const Layout *type) {
    uint64_t used = type->inherited_size * 8;
    for (uint32_t i = type->inherited_count; i < type->fields.count; i++)
        used += field_bits(&type->fields.items[i]);
    return used;
}

Puzzle puzzle_new(const Layout *type, const uint32_t *fields, uint32_t count) {
    const LayoutField *tail = tail_of(type);
    Puzzle puzzle = {
        .type = type,
        .fields = fields,
        .count = count,
        .class_of = g_new(uint32_t, count + 1),
        .classes = g_new(PieceClass, count + 1),
        .start = type->inherited_size * 8,
        .used = bits_used(type),
        .tail = tail ? piece_of(tail) : (Piece){0, 1, 0},
    };
    puzzle.period = MAX(8, puzzle.tail.align);
    for (uint32_t i = 0; i < count; i++)
        puzzle.period = MAX(puzzle.period, piece_of(&type->fields.items[fields[i]]).align);
    classify(&puzzle);
    return puzzle;
}

void puzzle_clear(Puzzle *puzzle) {
    g_free(puzzle->class_of);
    g_free(puzzle->classes);
}

/* Two fields aligned to A cannot start in one block of A bits, which bounds the size from below. */
static uint64_t least_conceivable_size(const Puzzle *puzzle) {
    uint64_t least = size_ending_at(puzzle->type, puzzle->used);
    for (uint64_t block = MIN(puzzle->period, puzzle->type->shape.align * 8); block > 8;
         block /= 2) {
        uint64_t end = round_up(puzzle->start, block);
        for (uint32_t i = 0; i < puzzle->count; i++) {
            Piece piece = piece_of(&puzzle->type->fields.items[puzzle->fields[i]]);
            if (!piece.unit && piece.align >= block)
                end += round_up(piece.width, block);
        }
        least = MAX(least, size_ending_at(puzzle->type, end));
    }
    return least;
}

typedef struct {
    const Puzzle *puzzle;
    uint32_t *left;     /* by class */
    uint32_t *sequence; /* the classes placed so far */
    uint64_t waste_limit, waste_found, steps_left;
    Hashes dead_ends;
} Search;

static uint64_t gap_before(Piece piece, uint64_t position) {
    return piece_start(piece, position) - position;
}

/* A field that is a whole number of periods wide, and needs no gap here, changes nothing for the
 * fields after it, so no order that puts it later can be better. */
static uint32_t neutral_class(const Search *search, uint64_t position) {
    const Puzzle *puzzle = search->puzzle;
    uint32_t class = 0;
    for (; class < puzzle->class_count; class ++) {
        Piece piece = puzzle->classes[class].piece;
        if (search->left[class] && !(piece.width & (puzzle->period - 1)) &&
            !gap_before(piece, position))
            break;
    }
    return class;
}

static uint64_t place_greedily(Search *search) {
    const Puzzle *puzzle = search->puzzle;
    uint64_t position = puzzle->start, waste = 0;
    for (uint32_t depth = 0; depth < puzzle->count; depth++) {
        uint32_t best = neutral_class(search, position);
        uint64_t least = best < puzzle->class_count ? 0 : UINT64_MAX;
        for (uint32_t class = 0; class < puzzle->class_count && least; class ++) {
            uint64_t gap = gap_before(puzzle->classes[class].piece, position);
            if (search->left[class] && gap < least)
                best = class, least = gap;
        }
        search->left[best]--;
        search->sequence[depth] = best;
        position += least + puzzle->classes[best].piece.width;
        waste += least;
    }
    return waste + gap_before(puzzle->tail, position);
}

static bool place(Search *search, uint32_t depth, uint64_t position, uint64_t waste,
                  uint64_t placed) {
    const Puzzle *puzzle = search->puzzle;
    if (depth == puzzle->count) {
        search->waste_found = waste + gap_before(puzzle->tail, position);
        return search->waste_found <= search->waste_limit;
    }
    if (!search->steps_left || hashes_seen(&search->dead_ends, hash_mix(placed, waste)))
        return false;
    search->steps_left--;
    uint32_t neutral = neutral_class(search, position);
    for (int with_gap = 0; with_gap < 2; with_gap++) {
        for (uint32_t index = 0; index < puzzle->class_count; index++) {
            const PieceClass *class = &puzzle->classes[index];
            if (!search->left[index] || (neutral < puzzle->class_count && index != neutral))
                continue;
            uint64_t gap = gap_before(class->piece, position);
            if ((gap > 0) != with_gap || waste + gap > search->waste_limit)
                continue;
            search->left[index]--;
            search->sequence[depth] = index;
            if (place(search, depth + 1, position + gap + class->piece.width, waste + gap,
                      placed + class->hash))
                return true;
            search->left[index]++;
        }
    }
    return false;
}

static void restart(Search *search) {
    for (uint32_t class = 0; class < search->puzzle->class_count; class ++)
        search->left[class] = search->puzzle->classes[class].count;
    hashes_empty(&search->dead_ends);
}

/* The members of a class keep their order. */
static void name_fields(const Search *search, uint32_t *order) {
    const Puzzle *puzzle = search->puzzle;
    g_autofree uint32_t *next = g_new0(uint32_t, puzzle->class_count + 1);
    for (uint32_t i = 0; i < puzzle->count; i++) {
        uint32_t class = search->sequence[i];
        while (puzzle->class_of[next[class]] != class)
            next[class]++;
        order[i] = puzzle->fields[next[class]++];
    }
}

uint64_t puzzle_solve(const Puzzle *puzzle, uint64_t at_most, uint64_t effort, uint32_t *order,
                      bool *gave_up) {
    g_autofree uint32_t *left = g_new(uint32_t, puzzle->class_count + 1);
    g_autofree uint32_t *sequence = g_new(uint32_t, puzzle->count + 1);
    Search search = {.puzzle = puzzle, .left = left, .sequence = sequence};
    search.steps_left = puzzle->count <= PUZZLE_SEARCH_DEPTH ? effort : 0;
    restart(&search);
    search.waste_found = place_greedily(&search);

    uint64_t least = least_conceivable_size(puzzle), step = puzzle->type->shape.align, best = 0;
    for (;;) {
        uint64_t size = size_ending_at(puzzle->type, puzzle->used + search.waste_found);
        if (size <= at_most) {
            best = size;
            name_fields(&search, order);
            at_most = size - MIN(size, step);
        }
        if (at_most < least || size == 0)
            break;
        restart(&search);
        search.waste_limit = at_most * 8 - puzzle->used;
        if (!place(&search, 0, puzzle->start, 0, 0)) {
            *gave_up = !search.steps_left;
            break;
        }
    }
    hashes_clear(&search.dead_ends);
    return best;
}

void order_find_best_size(Layout *type) {
    type->best_size = type->shape.size;
    type->best_is_estimate = false;
    if (type->kind != LAYOUT_STRUCT || type->caveat ||
        type->fields.count <= type->inherited_count + 1)
        return;
    if (size_ending_at(type, bits_used(type)) >= type->shape.size)
        return;
    if (!c_rules_explain(type)) {
        if (type->language != LANGUAGE_RUST)
            type->caveat = "its fields do not explain its offsets: it has unnamed bit-fields, "
                           "overlapping members, or rules other than System V's";
        return;
    }
    uint32_t count;
    g_autofree uint32_t *fields = puzzle_movable_fields(type, &count);
    g_autofree uint32_t *order = g_new(uint32_t, count);
    g_auto(Puzzle) puzzle = puzzle_new(type, fields, count);
    uint64_t size = puzzle_solve(&puzzle, type->shape.size - type->shape.align, EFFORT_THOROUGH,
                                 order, &type->best_is_estimate);
    if (size)
        type->best_size = size;
}
