#include "infer/confirm/doubts.h"

#include "infer/domain/detach.h"
#include "ownership/rules.h"

enum { MOST_BRANCHES = 200 };

/* The last branch of the function under analysis before this one. */
static const Branch *own_branch(const Branch *branch) {
    while (branch && (branch->depth || branch->kind == BRANCH_OUTCOME))
        branch = branch->earlier;
    return branch;
}

static const Branch *same_test_before(const Branch *later, uint32_t latest) {
    const Branch *branch = later->earlier;
    for (int i = 0; branch && i < MOST_BRANCHES; branch = branch->earlier, i++)
        if (branch->stamp <= latest && branch->tested == later->tested &&
            branch->written_at == later->written_at && branch->constant == later->constant)
            return branch;
    return NULL;
}

/* `if (s->on) p = make(); ... if (s->on) free(p);` where a call in between may have changed the
 * field. It may really have, so the second test must not lead straight out: that one asks whether
 * something has gone wrong since. */
static bool is_contradictory(const Candidate *candidate) {
    uint32_t made_at = candidate->holding.changed_at;
    const Branch *later = own_branch(candidate->trail);
    for (int i = 0; later && later->stamp > made_at && i < MOST_BRANCHES;
         later = own_branch(later->earlier), i++) {
        if (!later->tested || (later->leads_to == candidate->node && !candidate->node->is_join))
            continue;
        const Branch *first = same_test_before(later, made_at);
        if (first && first->was_equal != later->was_equal && first->span != later->span)
            return true;
    }
    return false;
}

/* `if (count == 0) free(array);` */
static bool is_said_to_be_empty(const Candidate *candidate) {
    const Branch *last = own_branch(candidate->trail);
    return candidate->kind == CANDIDATE_LOST_ELEMENTS && last && last->tested && last->was_equal &&
           !last->constant && !last->tests_pointer && last->leads_to == candidate->node;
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

/* The last thing that the path has tested is a call that locks the file, and that has succeeded. */
static bool holds_lock(const Walk *walk, const Candidate *candidate) {
    const Branch *last = own_branch(candidate->trail);
    const Text *text = knowledge_text(walk->knowledge, walk->function);
    const Statement *call = last && candidate->object->detail == FAMILY_DESCRIPTOR
                                ? text_definition(text, &last->from->block->a)
                                : NULL;
    const Entity *callee = call ? called_entity(text->module, call) : NULL;
    if (!callee || (strcmp(callee->name, "flock") != 0 && strcmp(callee->name, "lockf") != 0))
        return false;
    const Block *test = last->from->block;
    bool has_held = last->leads_to->block == body_block(text->unit, text->body, test->next);
    Operator operation = has_held ? test->operation : operator_negated(test->operation);
    return test->b.kind == OPERAND_INTEGER &&
           range_has(range_satisfying(operation, range_between(test->b.integer, test->b.integer)),
                     0);
}

/* A loop that finds an object its place, or that empties its holder, is trusted to run. */
static bool skips_its_loop(const Candidate *candidate) {
    bool needs_loop =
        candidate->object->was_stored_in_loop || candidate->kind == CANDIDATE_LOST_ELEMENTS;
    const Branch *turn = candidate->trail, *last = own_branch(turn);
    /* However many turns it has had, nothing here says that they were too few. */
    if (candidate->kind == CANDIDATE_LOST_ELEMENTS && last && last->leaves_loop &&
        last->leads_to == candidate->node)
        return true;
    if (!needs_loop && !(candidate->lost_with_holder && turn &&
                         (turn->leaves_loop || (last && last->leaves_loop))))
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
        if (turn->empty_in)
            return true;
    return false;
}

/* `if (text.length) release(&text);` after a call that has added to it. */
static bool belies_length(const Candidate *candidate) {
    const Term *holder = candidate->object->was_given_up ? candidate->object->holder : NULL;
    for (const Branch *turn = candidate->trail; holder && holder->root->kind == TERM_LOCAL &&
                                                turn && turn->stamp > candidate->holding.changed_at;
         turn = turn->earlier)
        if (turn->empty_in == holder->root)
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

/* Which member of a union is in use is told by a tag that we do not follow. */
static bool is_in_union(const Walk *walk, const Term *object) {
    const Member *member = slot_member(walk->program, object->slot);
    return member && member->record->type->kind == TYPE_UNION;
}

static bool has_step_down(const Unit *unit, const Block *block) {
    const Statement *first = &unit->statements[block->statements.first];
    for (const Statement *at = first; at < first + block->statements.count; at++)
        if (at->kind == STATEMENT_BINARY && at->operation == OPERATOR_SUBTRACT &&
            at->b.kind == OPERAND_INTEGER && at->b.integer == 1)
            return true;
    return false;
}

/* `if (!s->is_lent) free(s->text); s->text = NULL;` */
static bool is_spared_by_flag(const Walk *walk, const Candidate *candidate) {
    const Text *text = knowledge_text(walk->knowledge, walk->function);
    const Site *release = candidate->object->release;
    for (const Branch *turn = own_branch(candidate->trail); release && turn;
         turn = own_branch(turn->earlier)) {
        const Block *test = turn->from->block;
        if (test->exit != EXIT_BRANCH || unit_type(text->unit, test->a.type)->kind > TYPE_INTEGER)
            continue;
        const Block *other = body_block(text->unit, text->body, test->next);
        other = other == turn->leads_to->block ? body_block(text->unit, text->body, test->otherwise)
                                               : other;
        Sources sources;
        sources_of(text, &test->a, &sources);
        /* A field that says what becomes of a node may as well be a mistake, unless it counts. */
        bool is_flag = sources.count &&
                       (sources.at->kind == SOURCE_PARAMETER ||
                        (sources.at->kind == SOURCE_READ &&
                         (has_step_down(text->unit, test) ||
                          !is_next_node(walk, candidate->object->replacement, candidate->object))));
        if (block_has_span(text->unit, other, release->span) && other->exit == EXIT_JUMP &&
            body_block(text->unit, text->body, other->next) == turn->leads_to->block && is_flag)
            return true;
    }
    return false;
}

static const char *doubt_leak(const Walk *walk, const Candidate *candidate) {
    if (rule_is_on(RULE_EMPTY_BY_COUNT) &&
        (is_said_to_be_empty(candidate) || belies_count(candidate) || belies_length(candidate)))
        return "the path finds a count to be zero that may have been raised";
    if (rule_is_on(RULE_LOOP_RUNS) && skips_its_loop(candidate))
        return "the path skips a loop that would have dealt with the object";
    if (candidate->kind != CANDIDATE_LEAK)
        return NULL;
    if (rule_is_on(RULE_VARIANT) && !candidate->object->name &&
        is_in_union(walk, candidate->object))
        return "a tag may say that another member of the union is in use";
    if (rule_is_on(RULE_OFFERED) && candidate->holding.flags & HELD_OFFERED)
        return "a callee that keeps the object on its other paths would have to turn it down";
    if (rule_is_on(RULE_LOCK_FILE) && holds_lock(walk, candidate))
        return "the descriptor may be kept for the lock that it holds";
    if (rule_is_on(RULE_STANDARD_STREAM) && is_standard_stream(candidate))
        return "the descriptor may have been made for the number that it takes";
    if (rule_is_on(RULE_SAME_TEST) && is_contradictory(candidate) &&
        candidate->object->was_given_up)
        return "the path needs two tests of one field to disagree";
    if (rule_is_on(RULE_MAY_NOT_EXIST) && may_not_exist(candidate) &&
        candidate->object->was_given_up)
        return "the callee may have made no object on this path";
    return NULL;
}

static const char *doubt_reuse(const Walk *walk, const Candidate *candidate) {
    uint32_t flags = candidate->holding.flags;
    if (rule_is_on(RULE_MAY_NOT_EXIST) && flags & HELD_MAYBE_ABSENT)
        return "the callee may have made no object on this path";
    if (rule_is_on(RULE_SAME_TEST) && is_contradictory(candidate))
        return "the path needs two tests of one field to disagree";
    if (rule_is_on(RULE_VARIANT) && candidate->object->has_two_fields &&
        is_in_union(walk, candidate->object))
        return "a tag may say that another member of the union is in use";
    if (rule_is_on(RULE_RESERVED_TEXT) && flags & HELD_MOVED && candidate->object->was_reserved &&
        candidate->earlier->inner)
        return "room may have been kept, so that the buffer does not move";
    return NULL;
}

/* `if (message->flags & ON_HEAP) free(message->text);` */
static bool is_released_by_flag(const Walk *walk, const Candidate *candidate) {
    const Branch *last = own_branch(candidate->trail);
    if (candidate->object->kind == TERM_FRESH || !last || last->leads_to != candidate->node ||
        last->from->block->exit != EXIT_BRANCH)
        return false;
    const Text *text = knowledge_text(walk->knowledge, walk->function);
    const Statement *mask = text_definition(text, &last->from->block->a);
    return mask && mask->kind == STATEMENT_BINARY && mask->operation == OPERATOR_AND &&
           text_field_read(text, &mask->a).index;
}

/* A ring's head is often a local, and so are the first few nodes of a list. */
static bool is_local_among_nodes(const Walk *walk, const Candidate *candidate) {
    const Statement *call = candidate->statement;
    if (candidate->object->kind != TERM_LOCAL || !candidate->node->is_in_loop || !call ||
        !call->arguments.count)
        return false;
    const Text *text = knowledge_text(walk->knowledge, walk->function);
    const Operand *node = text_argument(text, call, 0);
    return node->kind == OPERAND_PLACE &&
           record_is_node(pointee_record(text->module, text_place(text, node->place)->type));
}

const char *doubts_find(const Walk *walk, const Candidate *candidate) {
    if (rule_is_on(RULE_UNSEEN_VALUE) && candidate->needs & NEEDS_UNSEEN_VALUE)
        return "the path needs a value that the program never gives to that place";
    if (rule_is_on(RULE_NULL_ARGUMENT) && candidate->needs & NEEDS_NULL_ARGUMENT)
        return "the path needs a callee to be given NULL";
    if (candidate->needs & NEEDS_INVALID_RESULT)
        return "the path needs a callee to return an object that is not valid";
    if (candidate->needs & NEEDS_POSITIVE_STATUS)
        return "the path needs a call to fail with a result above zero";
    switch (candidate->kind) {
    case CANDIDATE_LEAK:
    case CANDIDATE_LOST_ELEMENTS:
        return doubt_leak(walk, candidate);
    case CANDIDATE_INVALID_RELEASE:
        if (rule_is_on(RULE_OWNED_BY_FLAG) && is_released_by_flag(walk, candidate))
            return "a flag may say that it is not to be released";
        return rule_is_on(RULE_LIST_HEAD) && is_local_among_nodes(walk, candidate)
                   ? "the loop may stop before it comes to the node that is a local"
                   : NULL;
    case CANDIDATE_DETACHED:
        return rule_is_on(RULE_OWNED_BY_FLAG) && is_spared_by_flag(walk, candidate)
                   ? "a flag or a count may say that it is another's to release"
                   : NULL;
    case CANDIDATE_STALE_USE:
    case CANDIDATE_SECOND_RELEASE:
        return doubt_reuse(walk, candidate);
    default:
        return NULL;
    }
}
