#include "infer/doubts.h"

#include "infer/suspects.h"

/* Each outcome of a call has new objects of its own, so one variable may stand for several. */
static bool is_ever_given_up(const Walk *walk, const Term *object) {
    for (uint32_t i = 0; object->name && i < walk->terms.capacity; i++) {
        const Term *twin = walk->terms.table[i];
        if (twin && twin->kind == TERM_FRESH && twin->was_given_up && twin->name == object->name &&
            twin->origin && twin->origin->span == object->origin->span)
            return true;
    }
    return object->was_given_up;
}

/* A summary only guesses at the length of a list that the callee builds. */
static bool is_guessed_node(const Walk *walk, const Term *object) {
    const Member *link = slot_member(walk->program, object->slot);
    return link && object->holder && object->holder->kind == TERM_FRESH &&
           key_stamp(object->holder->number) == key_stamp(object->number) &&
           pointee_record(link->module, link->field->type) == link->record;
}

/* `if (s->on) p = make(); ... if (s->on) free(p);` where we lost the first answer on the way. A
 * test that leads straight out is another matter: it may ask whether something has gone wrong
 * since. */
static bool is_contradictory(const Suspect *suspect) {
    enum { MOST_TURNS = 400 };
    uint32_t made_at = suspect->holding.changed_at;
    const Turn *before = suspect->trail;
    while (before && before->stamp > made_at)
        before = before->earlier;
    int count = 0;
    for (const Turn *later = suspect->trail; later != before && ++count < MOST_TURNS;
         later = later->earlier) {
        if (!later->tested ||
            (later == suspect->trail && suspect->site->span->line <= later->span->line + 3))
            continue;
        const Turn *first = before;
        for (int i = 0; first && first->tested != later->tested && i < MOST_TURNS; i++)
            first = first->earlier;
        if (first && first->tested == later->tested && first->was_zero != later->was_zero &&
            first->span != later->span)
            return true;
    }
    return false;
}

static bool is_doubtful_leak(const Walk *walk, const Suspect *suspect) {
    const Term *object = suspect->object;
    return suspect->is_tentative || is_guessed_node(walk, object) ||
           ((suspect->holding.flags & HELD_BLURRED || is_contradictory(suspect)) &&
            is_ever_given_up(walk, object));
}

static bool is_doubtful_reuse(const Suspect *suspect) {
    uint32_t flags = suspect->holding.flags;
    return flags & HELD_BLURRED ||
           (flags & HELD_MOVED && suspect->object->was_reserved && suspect->earlier->inner);
}

void doubts_dismiss(Walk *walk) {
    for (Suspect **link = &walk->suspects; *link;) {
        const Suspect *suspect = *link;
        bool is_reuse =
            suspect->kind == SUSPECT_STALE_USE || suspect->kind == SUSPECT_SECOND_RELEASE;
        if (suspect->kind == SUSPECT_LEAK ? is_doubtful_leak(walk, suspect)
                                          : is_reuse && is_doubtful_reuse(suspect))
            *link = suspect->next;
        else
            link = &(*link)->next;
    }
}
