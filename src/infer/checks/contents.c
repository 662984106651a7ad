#include "infer/checks/contents.h"

#include "infer/domain/candidates.h"
#include "infer/domain/objects.h"
#include "ownership/rules.h"

void contents_check_arguments(Walk *walk, State *state, const Call *call) {
    const Entity *callee = call->callee;
    for (uint32_t i = 0; i < call->count; i++) {
        const Term *record = call->arguments[i].value;
        if (record->kind != TERM_LOCAL || !call->arguments[i].pointee ||
            !type_is_record(call->arguments[i].pointee))
            continue;
        for (uint32_t j = state_cell_index(state, record, 0);
             j < state->cells.count && state->cells.at[j].base == record; j++) {
            const Term *local = state->cells.at[j].value->root;
            Holding *holding =
                local->kind == TERM_LOCAL && local != record ? walk_hold(walk, state, local) : NULL;
            if (!holding || holding->flags & HELD_SEEN)
                continue;
            holding->flags |= HELD_SEEN;
            if (holding->flags & HELD_RELEASED &&
                !(callee && is_named_like_finaliser(callee->name)) &&
                rule_is_on(RULE_DEAD_ON_ARRIVAL))
                propose_stale_use(walk, state, local, NULL);
        }
    }
}

/* A test since the store may have found that it failed, and a write may take the object out. */
static bool may_be_taken_out(const Walk *walk, const State *state, const Holding *holding) {
    for (const Branch *at = state->trail; at; at = at->earlier)
        if (at->stamp >= holding->used_at && !at->depth)
            return true;
    EACH(const Cell, cell, state->cells)
        if (cell->base->kind != TERM_LOCAL && cell->written_at > holding->used_at &&
            cell->stepping != STEP_UP)
            return true;
    const Block *block = walk->node->block;
    const Text *text = knowledge_text(walk->knowledge, walk->function);
    for (const Statement *at = walk->statement + 1;
         at < &walk->unit->statements[block->statements.first + block->statements.count]; at++)
        if (at->target.index && text_place(text, at->target)->kind != PLACE_LOCAL)
            return true;
    return false;
}

void contents_check_release(Walk *walk, const State *state, const Call *call) {
    for (uint32_t i = 0; !walk->caller && i < call->count; i++) {
        const Term *object = call->arguments[i].value;
        const Holding *holding = object->kind == TERM_FRESH ? state_holding(state, object) : NULL;
        if (!holding || !(holding->flags & HELD_RELEASED) || holding->changed_at != walk->stamp ||
            holding->cause != ENDING_STORED_AWAY || !holding->kept_in ||
            !rule_is_on(RULE_STILL_IN_ARRAY))
            continue;
        if (walk->stage == STAGE_SUMMARY)
            walk->has_leads = true;
        else if (walk->knowledge->table->slots[holding->kept_in].owns_elements &&
                 !may_be_taken_out(walk, state, holding))
            propose_still_held(walk, state, object);
    }
}
