#include "infer/doubts.h"

#include "infer/suspects.h"

enum { MOST_TURNS = 200 };

/* Each outcome of a call has new objects of its own, so one variable may stand for several. */
static bool is_ever_given_up(const Walk *walk, const Term *object) {
    for (uint32_t i = 0; object->name && i < walk->terms.capacity; i++) {
        const Term *twin = walk->terms.table[i];
        if (twin && twin->kind == TERM_FRESH && twin->was_given_up && twin->name == object->name)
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

static bool is_just_before(const Suspect *suspect, const Turn *turn) {
    enum { NEAR_LINES = 3 };
    return turn == suspect->trail && suspect->site->span->line <= turn->span->line + NEAR_LINES;
}

static const Turn *same_test_before(const Turn *later, uint32_t latest) {
    const Turn *turn = later->earlier;
    for (int i = 0; turn && i < MOST_TURNS; turn = turn->earlier, i++)
        if (turn->stamp <= latest && turn->tested == later->tested &&
            turn->written_at == later->written_at && turn->constant == later->constant)
            return turn;
    return NULL;
}

/* `if (on) p = make(); ... if (on) free(p);` where we lost the first answer on the way. A field may
 * really have changed, so its test must come before the allocation, and must not lead straight out:
 * that one asks whether something has gone wrong since. */
static bool is_contradictory(const Suspect *suspect) {
    uint32_t made_at = suspect->holding.changed_at;
    const Turn *later = suspect->trail;
    for (int i = 0; later && later->stamp > made_at && i < MOST_TURNS;
         later = later->earlier, i++) {
        if (!later->tested || (!later->written_at && is_just_before(suspect, later)))
            continue;
        const Turn *first = same_test_before(later, later->written_at ? UINT32_MAX : made_at);
        if (first && first->was_equal != later->was_equal && first->span != later->span)
            return true;
    }
    return false;
}

/* `if (count == 0) free(array);` */
static bool is_said_to_be_empty(const Suspect *suspect) {
    const Turn *last = suspect->trail;
    return last && last->tested && last->was_equal && !last->constant && !last->tests_pointer &&
           last->span->line + 1 >= suspect->site->span->line;
}

/* `close(0); dup(fd);` is made for the number that it takes. */
static bool is_standard_stream(const Suspect *suspect) {
    const Term *object = suspect->object;
    bool is_ignored = suspect->statement && suspect->statement->kind == STATEMENT_CALL &&
                      !suspect->statement->target.index &&
                      suspect->site->span == object->origin->span;
    return object->detail == FAMILY_DESCRIPTOR && !object->name && !object->holder &&
           (is_ignored || !object->origin->inner);
}

/* A loop that finds an object its place, or that empties its holder, is trusted to run. */
static bool skips_its_loop(const Suspect *suspect) {
    bool needs_loop = suspect->object->was_stored_in_loop || suspect->kind == SUSPECT_LOST_ELEMENTS;
    const Turn *turn = suspect->trail;
    if (!needs_loop && !(suspect->lost_with_holder && turn && turn->leaves_loop))
        return false;
    for (; turn && turn->stamp > suspect->holding.changed_at; turn = turn->earlier) {
        const Turn *entry = turn->leaves_loop ? turn->earlier : turn;
        for (int i = 0; entry && entry->span != turn->span && i < MOST_TURNS; i++)
            entry = entry->earlier;
        if (!entry)
            return true;
    }
    return false;
}

/* `if (list->count == 0) list->at = malloc(...);` after a turn whose counting we lost. */
static bool belies_count(const Suspect *suspect) {
    enum { LAST_TURNS = 3 };
    bool is_in_container =
        suspect->object->holder && suspect->statement && suspect->statement->kind != STATEMENT_DEAD;
    const Turn *turn = is_in_container ? suspect->trail : NULL;
    for (int i = 0; turn && i < LAST_TURNS && turn->stamp > suspect->holding.changed_at;
         i++, turn = turn->earlier)
        if (turn->finds_none)
            return true;
    return false;
}

/* Code that uses an object knows that it is there, unless it goes on to put another in its place.
 */
static bool may_not_exist(const Suspect *suspect) {
    bool is_overwritten = suspect->statement && suspect->statement->kind != STATEMENT_DEAD;
    return suspect->holding.flags & HELD_BLURRED &&
           (is_overwritten || !(suspect->holding.flags & HELD_SURELY_USED));
}

static bool is_doubtful_leak(const Walk *walk, const Suspect *suspect) {
    const Term *object = suspect->object;
    return belies_count(suspect) || skips_its_loop(suspect) || is_standard_stream(suspect) ||
           is_guessed_node(walk, object) ||
           ((may_not_exist(suspect) || is_contradictory(suspect)) &&
            is_ever_given_up(walk, object));
}

/* Which member of a union is in use is told by a tag that we do not follow. */
static bool is_variant(const Walk *walk, const Term *object) {
    const Member *member = object->has_two_fields ? slot_member(walk->program, object->slot) : NULL;
    return member && member->record->type->kind == TYPE_UNION;
}

static bool is_doubtful_reuse(const Walk *walk, const Suspect *suspect) {
    uint32_t flags = suspect->holding.flags;
    return flags & HELD_BLURRED || is_contradictory(suspect) || is_variant(walk, suspect->object) ||
           (flags & HELD_MOVED && suspect->object->was_reserved && suspect->earlier->inner);
}

static bool is_doubtful(const Walk *walk, const Suspect *suspect) {
    switch (suspect->kind) {
    case SUSPECT_LEAK:
        return is_doubtful_leak(walk, suspect);
    case SUSPECT_LOST_ELEMENTS:
        return is_said_to_be_empty(suspect) || skips_its_loop(suspect);
    case SUSPECT_STALE_USE:
    case SUSPECT_SECOND_RELEASE:
        return is_doubtful_reuse(walk, suspect);
    default:
        return false;
    }
}

void doubts_dismiss(Walk *walk) {
    for (Suspect **link = &walk->suspects; *link;) {
        if ((*link)->is_tentative || is_doubtful(walk, *link))
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}
