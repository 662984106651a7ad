/* What may be true of each path at one point: a byte of flags for each.
 *
 * A long function has thousands of paths and of nodes, and each node changes few. So a state is a
 * row of chunks that are copied only when written, and joining equal chunks costs nothing.
 */
#ifndef TENURE_BORROW_STATE_H
#define TENURE_BORROW_STATE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/pool.h"

enum {
    MAY_BE_MOVED = 1,
    MAY_BE_UNSET = 2,
    MAY_OWN = 4,
    MAY_BE_STALE = 8, /* moved, and the old bytes are still there */
};

enum { CHUNK_WORDS = 15, CHUNK_SLOTS = CHUNK_WORDS * 8 };

typedef struct Chunk {
    union {
        uint8_t flags[CHUNK_SLOTS];
        uint64_t words[CHUNK_WORDS];
    };
    uint64_t stamp; /* of the state that may write to it */
} Chunk;

typedef struct {
    Pool *pool;
    Chunk **chunks;
    uint32_t count;
    uint64_t stamp;
} State;

static inline uint8_t state_get(const State *state, uint32_t slot) {
    return state->chunks[slot / CHUNK_SLOTS]->flags[slot % CHUNK_SLOTS];
}

static inline void state_set(State *state, uint32_t slot, uint8_t flags) {
    Chunk **chunk = &state->chunks[slot / CHUNK_SLOTS];
    if ((*chunk)->flags[slot % CHUNK_SLOTS] == flags)
        return;
    if ((*chunk)->stamp != state->stamp) {
        *chunk = pool_copy(state->pool, *chunk, sizeof **chunk);
        (*chunk)->stamp = state->stamp;
    }
    (*chunk)->flags[slot % CHUNK_SLOTS] = flags;
}

/* Continues from a saved row, which stays as it is. */
static inline void state_load(State *state, Chunk *const *saved) {
    memcpy((void *)state->chunks, (const void *)saved, state->count * sizeof *saved);
    state->stamp++;
}

/* Adds the state to a saved row; true when that grew. */
static inline bool state_join_into(const State *state, Chunk **saved) {
    bool grew = false;
    for (uint32_t i = 0; i < state->count; i++) {
        const Chunk *ours = state->chunks[i], *theirs = saved[i];
        uint64_t only_ours = 0, only_theirs = 0;
        for (int w = 0; ours != theirs && w < CHUNK_WORDS; w++) {
            only_ours |= ours->words[w] & ~theirs->words[w];
            only_theirs |= theirs->words[w] & ~ours->words[w];
        }
        grew |= only_ours != 0;
        if (!only_theirs) {
            saved[i] = state->chunks[i];
        } else if (only_ours) {
            saved[i] = POOL_NEW(state->pool, Chunk, 1);
            for (int w = 0; w < CHUNK_WORDS; w++)
                saved[i]->words[w] = ours->words[w] | theirs->words[w];
        }
    }
    return grew;
}

/* The first slot at or after `slot` with the flag, or one past all the chunks. */
static inline uint32_t state_find(const State *state, uint32_t slot, uint8_t flag) {
    for (; slot < state->count * CHUNK_SLOTS; slot++) {
        uint64_t word = state->chunks[slot / CHUNK_SLOTS]->words[slot % CHUNK_SLOTS / 8];
        if (!(word & flag * UINT64_C(0x0101010101010101)))
            slot |= 7;
        else if (state_get(state, slot) & flag)
            break;
    }
    return slot;
}

#endif
