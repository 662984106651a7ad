/* Makes a few turns of a loop stand for all of them. */
#ifndef TENURE_INFER_EXECUTE_LOOPS_H
#define TENURE_INFER_EXECUTE_LOOPS_H

#include "infer/domain/walk.h"

/* Forgets how far the counters and cursors written since the stamp have come. On the last turn,
 * also forgets the other numbers written. */
void widen(Walk *walk, State *state, uint32_t since, bool is_last);

/* After the first turn: marks what the first element of an array still owns although the turn has
 * released another of its fields. Later turns take from later elements. */
void mark_passed_over(State *state, uint32_t since);
void unmark_passed_over(State *state);

/* A loop that takes elements is trusted to take them all, even on paths that leave it early. */
void apply_sweeps(Walk *walk, State *state, const Sweep *sweeps);

#endif
