#include "infer/call/retained.h"

#include "infer/domain/candidates.h"

void retained_forget(State *state) {
    EACH(Holding, holding, state->holdings)
        holding->flags &= ~HELD_RETAINED;
}

void retained_check_frame(Walk *walk, State *state, uint32_t since) {
    if (function_is_main(walk->function))
        return;
    EACH(const Holding, holding, state->holdings)
        if (holding->flags & HELD_RETAINED && holding->object->kind == TERM_LOCAL &&
            holding->changed_at >= since &&
            (since || !walk->caller || walk_declares(walk, holding->object)))
            propose_retained(walk, state, holding->object, NULL);
}
