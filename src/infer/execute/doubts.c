#include "infer/execute/doubts.h"

#include "infer/domain/candidates.h"

enum { MOST_BRANCHES = 200 };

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

static bool is_just_before(const Candidate *candidate, const Branch *turn) {
    enum { NEAR_LINES = 3 };
    return turn == candidate->trail && candidate->site->span->line <= turn->span->line + NEAR_LINES;
}

static const Branch *same_test_before(const Branch *later, uint32_t latest) {
    const Branch *turn = later->earlier;
    for (int i = 0; turn && i < MOST_BRANCHES; turn = turn->earlier, i++)
        if (turn->stamp <= latest && turn->tested == later->tested &&
            turn->written_at == later->written_at && turn->constant == later->constant)
            return turn;
    return NULL;
}

/* `if (on) p = make(); ... if (on) free(p);` where we lost the first answer on the way. A field may
 * really have changed, so its test must come before the allocation, and must not lead straight out:
 * that one asks whether something has gone wrong since. */
static bool is_contradictory(const Candidate *candidate) {
    uint32_t made_at = candidate->holding.changed_at;
    const Branch *later = candidate->trail;
    for (int i = 0; later && later->stamp > made_at && i < MOST_BRANCHES;
         later = later->earlier, i++) {
        if (!later->tested || (!later->written_at && is_just_before(candidate, later)))
            continue;
        const Branch *first = same_test_before(later, later->written_at ? UINT32_MAX : made_at);
        if (first && first->was_equal != later->was_equal && first->span != later->span)
            return true;
    }
    return false;
}

/* `if (count == 0) free(array);` */
static bool is_said_to_be_empty(const Candidate *candidate) {
    const Branch *last = candidate->trail;
    return last && last->tested && last->was_equal && !last->constant && !last->tests_pointer &&
           last->span->line + 1 >= candidate->site->span->line;
}

/* `close(0); dup(fd);` is made for the number that it takes. */
static bool is_standard_stream(const Candidate *candidate) {
    const Term *object = candidate->object;
    bool is_ignored = candidate->statement && candidate->statement->kind == STATEMENT_CALL &&
                      !candidate->statement->target.index &&
                      candidate->site->span == object->origin->span;
    return object->detail == FAMILY_DESCRIPTOR && !object->name && !object->holder &&
           (is_ignored || !object->origin->inner);
}

/* A loop that finds an object its place, or that empties its holder, is trusted to run. */
static bool skips_its_loop(const Candidate *candidate) {
    bool needs_loop =
        candidate->object->was_stored_in_loop || candidate->kind == CANDIDATE_LOST_ELEMENTS;
    const Branch *turn = candidate->trail;
    if (!needs_loop && !(candidate->lost_with_holder && turn && turn->leaves_loop))
        return false;
    for (; turn && turn->stamp > candidate->holding.changed_at; turn = turn->earlier) {
        const Branch *entry = turn->leaves_loop ? turn->earlier : turn;
        for (int i = 0; entry && entry->span != turn->span && i < MOST_BRANCHES; i++)
            entry = entry->earlier;
        if (!entry)
            return true;
    }
    return false;
}

/* `if (list->count == 0) list->at = malloc(...);` after a turn whose counting we lost. */
static bool belies_count(const Candidate *candidate) {
    enum { LAST_TURNS = 3 };
    bool is_in_container = candidate->object->holder && candidate->statement &&
                           candidate->statement->kind != STATEMENT_DEAD;
    const Branch *turn = is_in_container ? candidate->trail : NULL;
    for (int i = 0; turn && i < LAST_TURNS && turn->stamp > candidate->holding.changed_at;
         i++, turn = turn->earlier)
        if (turn->finds_none)
            return true;
    return false;
}

/* Code that uses an object knows that it is there, unless it goes on to put another in its place.
 */
static bool may_not_exist(const Candidate *candidate) {
    bool is_overwritten = candidate->statement && candidate->statement->kind != STATEMENT_DEAD;
    return candidate->holding.flags & HELD_MAYBE_ABSENT &&
           (is_overwritten || !(candidate->holding.flags & HELD_SURELY_USED));
}

static bool is_doubtful_leak(const Walk *walk, const Candidate *candidate) {
    const Term *object = candidate->object;
    return belies_count(candidate) || skips_its_loop(candidate) || is_standard_stream(candidate) ||
           is_guessed_node(walk, object) ||
           ((may_not_exist(candidate) || is_contradictory(candidate)) &&
            is_ever_given_up(walk, object));
}

/* Which member of a union is in use is told by a tag that we do not follow. */
static bool is_variant(const Walk *walk, const Term *object) {
    const Member *member = object->has_two_fields ? slot_member(walk->program, object->slot) : NULL;
    return member && member->record->type->kind == TYPE_UNION;
}

static bool is_doubtful_reuse(const Walk *walk, const Candidate *candidate) {
    uint32_t flags = candidate->holding.flags;
    return flags & HELD_MAYBE_ABSENT || is_contradictory(candidate) ||
           is_variant(walk, candidate->object) ||
           (flags & HELD_MOVED && candidate->object->was_reserved && candidate->earlier->inner);
}

static bool is_doubtful(const Walk *walk, const Candidate *candidate) {
    switch (candidate->kind) {
    case CANDIDATE_LEAK:
        return is_doubtful_leak(walk, candidate);
    case CANDIDATE_LOST_ELEMENTS:
        return is_said_to_be_empty(candidate) || skips_its_loop(candidate);
    case CANDIDATE_STALE_USE:
    case CANDIDATE_SECOND_RELEASE:
        return is_doubtful_reuse(walk, candidate);
    default:
        return false;
    }
}

void doubts_dismiss(Walk *walk) {
    for (Candidate **link = &walk->candidates; *link;) {
        if ((*link)->is_tentative || is_doubtful(walk, *link))
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}
