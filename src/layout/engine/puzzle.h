/* A struct as a packing puzzle, shared by the two searches of order.h.
 *
 * Where a field can go depends only on the position modulo the largest alignment, the period.
 * Fields that agree in alignment and in width modulo the period are one class, and searches choose
 * among classes. They count wasted bits, not positions, and stop where the waste passes a limit.
 */
#ifndef TENURE_LAYOUT_ENGINE_PUZZLE_H
#define TENURE_LAYOUT_ENGINE_PUZZLE_H

#include "layout/engine/c_rules.h"

/* Searches recurse once a field. Larger structs get the first order that a greedy pass finds. */
enum { PUZZLE_SEARCH_DEPTH = 4000 };

typedef struct {
    Piece piece;   /* a member's, with the width reduced unless it is a bit-field */
    uint64_t hash; /* sums of these name a multiset of classes */
    uint32_t count;
} PieceClass;

typedef struct {
    const Layout *type;
    const uint32_t *fields; /* the indices of those that may move */
    uint32_t count;
    uint32_t *class_of;  /* parallel to `fields` */
    PieceClass *classes; /* the most aligned first, then the widest */
    uint32_t class_count;
    uint64_t period, start;
    uint64_t used; /* bits that the whole struct needs with no hole at all */
    Piece tail;    /* comes after the fields that move; may be empty */
} Puzzle;

/* The indices of the type's fields that may move. Release them with g_free. */
uint32_t *puzzle_movable_fields(const Layout *type, uint32_t *count);

Puzzle puzzle_new(const Layout *type, const uint32_t *fields, uint32_t count);
void puzzle_clear(Puzzle *puzzle);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Puzzle, puzzle_clear)

/* Writes to `order` the smallest arrangement found that is no larger than `at_most`, and returns
 * its size, or 0 if there is none. Sets `gave_up` if a smaller one may exist. */
uint64_t puzzle_solve(const Puzzle *puzzle, uint64_t at_most, uint64_t effort, uint32_t *order,
                      bool *gave_up);

#endif
