#include "infer/domain/walk.h"

const Site *walk_site(Walk *walk, const Site *inner) {
    if (!walk->body)
        return inner;
    if (!walk->site || walk->site->inner != inner || walk->site->callee != walk->callee) {
        Site site = {walk->function, walk->span, walk->callee, inner};
        walk->site = pool_copy(walk->pool, &site, sizeof site);
    }
    const Site *whole = walk->site;
    for (const Caller *caller = walk->caller; caller; caller = caller->outer) {
        Site site = {caller->function, caller->span, caller->callee, whole};
        whole = pool_copy(walk->pool, &site, sizeof site);
    }
    return whole;
}

Caller walk_outermost(const Walk *walk) {
    const Caller *caller = walk->caller;
    while (caller && caller->outer)
        caller = caller->outer;
    return caller ? *caller
                  : (Caller){.function = walk->function,
                             .span = walk->span,
                             .callee = walk->callee,
                             .statement = walk->statement,
                             .node = walk->node};
}

void walk_add_evidence(Walk *walk, Slot slot, Evidence evidence) {
    if (!slot || !evidence || walk->stage != STAGE_SUMMARY)
        return;
    uint32_t row = index_map_get(&walk->observed, slot);
    if (!row) {
        g_array_append_val(walk->observations, ((Observation){.slot = slot}));
        index_map_put(&walk->observed, slot, row = walk->observations->len);
    }
    Observation *observation = &g_array_index(walk->observations, Observation, row - 1);
    observation->evidence |= evidence;
    if (walk->body && evidence & EVIDENCE_GIVEN && !observation->given)
        observation->given = walk->span;
    if (walk->body && evidence & (EVIDENCE_RELEASED | EVIDENCE_RESIZED) && !observation->released)
        observation->released = walk->span;
}

void walk_note_ending(Walk *walk, const Term *object, EndingKind kind, const Site *inner) {
    bool is_wanted = walk->tells_all_endings ||
                     (walk->stage == STAGE_SUMMARY && !(object->endings >> kind & 1) &&
                      (kind == ENDING_RELEASED || kind >= FIRST_LOSS));
    if (!is_wanted || !walk->body || !object->origin)
        return;
    term_notes(object)->endings |= 1U << kind;
    for (const Ending *known = walk->endings; known; known = known->next)
        if (known->origin->span == object->origin->span && known->kind == kind &&
            (!walk->tells_all_endings || known->site->span == walk->span))
            return;
    Ending ending = {kind, object->name, object->origin, walk_site(walk, inner), walk->endings};
    walk->endings = pool_copy(walk->pool, &ending, sizeof ending);
}
