/* Between moves.c, which works out what each path may hold, and move_rules.c, which judges it. */
#ifndef TENURE_BORROW_MOVES_H
#define TENURE_BORROW_MOVES_H

#include "borrow/outcome.h"
#include "borrow/state.h"

typedef struct {
    Flow *flow;
    Path **paths; /* by slot */
    uint32_t slot_count;
    State state;
    Outcome outcome;
    uint64_t carried;   /* a bit for each owner that the last move took, set if it was empty */
    bool lent_is_empty; /* what was lent last owned nothing */
    /* The variables through which something borrowed is moved out of or must be filled. */
    Variable **debtors;
    uint32_t debtor_count;
} Moves;

static inline uint8_t path_flags(const Moves *moves, const Path *path) {
    return state_get(&moves->state, path->slot);
}

#define FOR_EACH_STATEFUL_CHILD(child, parent)                                                     \
    for (const Path *child = (parent)->first_child; child; child = child->sibling)                 \
        if (child->has_state)

/* Reports what the event does wrong in the present state. */
void judge_event(Moves *moves, const Event *event);

/* The first path at or below this one that has one of the flags, or NULL. */
const Path *find_flagged(const Moves *moves, const Path *path, uint8_t flags);

/* The first path at or below a borrow of this variable that lacks its value, or NULL. */
const Path *find_debt(const Moves *moves, const Variable *variable);

#endif
