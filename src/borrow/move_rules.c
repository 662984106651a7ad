/* What may be done with a path that may be moved, unset or owning, and the words for each breach.
 */
#include "borrow/complain.h"
#include "borrow/moves.h"
#include "borrow/path.h"

enum { LACKS_VALUE = MAY_BE_MOVED | MAY_BE_UNSET };

static uint32_t point_of(const Flow *flow, const Event *event) {
    return (uint32_t)(event - flow_event(flow, 0));
}

static bool is_move_of(const Event *event, const void *path) {
    return event->kind == EVENT_MOVE && path_is_prefix(event->path, path);
}

static bool gives_value_to(const Event *event, const void *path) {
    bool writes =
        event->kind == EVENT_WRITE || event->kind == EVENT_SET || event->kind == EVENT_LEND;
    return writes && event->content != CONTENT_EMPTY && path_is_prefix(event->path, path);
}

static const Event *find_earlier(const Flow *flow, const Event *event, EventTest test,
                                 const Path *path) {
    return flow_search(flow, point_of(flow, event), false, test, path);
}

const Path *find_flagged(const Moves *moves, const Path *path, uint8_t flags) {
    for (uint32_t slot = path->slot; slot < path->slot_end; slot++)
        if (state_get(&moves->state, slot) & flags)
            return moves->paths[slot];
    return NULL;
}

static const char *help_for(const Event *move, const char *otherwise) {
    return move->is_zero_resize ? "a resize to 0 bytes frees the block and gives NULL: test first "
                                  "that the size is not 0"
                                : otherwise;
}

static void complain_of_use(Moves *moves, const Event *use, const Path *lacking) {
    Flow *flow = moves->flow;
    const Event *move = path_flags(moves, lacking) & MAY_BE_MOVED
                            ? find_earlier(flow, use, is_move_of, lacking)
                            : NULL;
    if (!move) {
        complain_of_unset(flow, use, lacking);
        return;
    }
    const char *name = path_name(flow, move->path);
    bool is_part = use->path != move->path && path_is_prefix(use->path, move->path);
    const char *label = use->kind == EVENT_MOVE    ? "moved again here"
                        : use->kind == EVENT_WRITE ? "written to here"
                                                   : "used here";
    complain(flow, move,
             &(Complaint){
                 .kind = "use-after-move",
                 .span = use->span,
                 .message = is_part ? SAY(flow, "%s is used after its part %s was moved",
                                          path_name(flow, use->path), name)
                                    : SAY(flow, "%s is used after it was moved or released", name),
                 .label = label,
                 .help = help_for(move, NULL),
                 .notes = {{move->span, move >= use && move->span.line >= use->span.line
                                            ? "moved here, in an earlier turn of the loop"
                                            : "moved here"}}});
}

/* The pointers on the way must have values, and so must the struct that it is a part of. */
static const Path *find_broken_prefix(const Moves *moves, const Event *event) {
    const Path *broken = NULL;
    bool is_store = event->kind == EVENT_WRITE || event->ignores_content;
    bool uses_pointer = event->path->shape->is_tracked;
    for (const Path *step = event->path; step->parent; step = step->parent) {
        const Path *base = step->parent;
        is_store &= step->step != STEP_DEREF;
        uses_pointer |= step->step == STEP_DEREF;
        if (!base->has_state)
            continue;
        uint8_t wanted = step->step == STEP_DEREF ? LACKS_VALUE : MAY_BE_MOVED;
        if (path_flags(moves, base) & wanted)
            broken = base;
        else if (step->step == STEP_ELEMENT && !is_store && uses_pointer)
            broken = find_flagged(moves, base, MAY_BE_UNSET) ?: broken;
    }
    return broken;
}

static void judge_use(Moves *moves, const Event *event) {
    const Path *path = event->path, *lacking = find_broken_prefix(moves, event);
    if (!lacking && path->has_state && event->kind != EVENT_WRITE) {
        bool is_drop = event->destroys && event->content == CONTENT_UNKNOWN;
        if (is_drop) /* it does nothing to what tn_move has emptied */
            lacking = find_flagged(moves, path, MAY_BE_STALE | MAY_BE_UNSET);
        else if (event->kind == EVENT_PEEK ||
                 (event->kind == EVENT_MOVE && event->frees_only_block))
            lacking = path_flags(moves, path) & LACKS_VALUE ? path : NULL;
        else if (!event->ignores_content) /* a part that tn_move emptied is no harm to the whole */
            lacking = path_flags(moves, path) & LACKS_VALUE
                          ? path
                          : find_flagged(moves, path, MAY_BE_STALE | MAY_BE_UNSET);
    }
    if (lacking)
        complain_of_use(moves, event, lacking);
}

/* Is it released when `top` goes, rather than given back to a lender? */
static bool is_owned_by(const Path *top, const Path *path) {
    for (; path != top; path = path->parent)
        if (path->step == STEP_DEREF && path->parent->shape->role != ROLE_OWN &&
            path->parent->shape->role != ROLE_SINK)
            return false;
    return true;
}

static void complain_of_leak(Moves *moves, const Event *event, const Path *owner) {
    Flow *flow = moves->flow;
    const Variable *variable = owner->variable;
    if (variable->may_leak)
        return;
    const char *name = path_name(flow, owner);
    if (variable->kind == VARIABLE_TEMPORARY) {
        complain(flow, variable,
                 &(Complaint){.kind = "leak",
                              .span = variable->span,
                              .message = SAY(flow, "%s is never released", name),
                              .label = "this owner is dropped without a release",
                              .help = "keep it in a `tn_own` variable, and release that"});
        return;
    }
    const Event *origin = find_earlier(flow, event, gives_value_to, owner);
    Complaint complaint = {.kind = "leak",
                           .span = event->span,
                           .notes = {{variable->span, "the function gets it here"}}};
    if (origin)
        complaint.notes[0] = (Remark){origin->span, SAY(flow, "%s gets its value here", name)};
    if (event->kind == EVENT_WRITE || event->kind == EVENT_SET) {
        complaint.message = SAY(flow, "%s is overwritten while it may own something", name);
        complaint.label = "the old value is lost here";
        complaint.help = "release the old value first, or test that it is NULL";
    } else if (event->kind == EVENT_MOVE) {
        complaint.message = SAY(flow, "%s is not released before its container is freed", name);
        complaint.label = "this frees only the container";
        complaint.help = SAY(flow, "release %s first, or move it elsewhere", name);
    } else {
        complaint.message = SAY(flow, "%s is not released or moved on every path", name);
        complaint.label = SAY(flow, "%s goes out of scope here", path_name(flow, variable->root));
        if (variable->kind == VARIABLE_PARAMETER)
            complaint.help = "a parameter cannot have a cleanup: release it, or move it to a local "
                             "that has one";
    }
    complain(flow, NULL, &complaint);
}

static void judge_loss(Moves *moves, const Event *event, const Path *top, uint32_t first) {
    for (uint32_t slot = first; slot < top->slot_end; slot++) {
        if (state_get(&moves->state, slot) & MAY_OWN && is_owned_by(top, moves->paths[slot])) {
            complain_of_leak(moves, event, moves->paths[slot]);
            return;
        }
    }
}

static const Path *find_debt_below(const Moves *moves, const Path *top, bool is_all_borrowed) {
    for (uint32_t slot = top->slot; slot < top->slot_end; slot++)
        if (state_get(&moves->state, slot) & LACKS_VALUE &&
            (is_all_borrowed || !is_owned_by(top, moves->paths[slot])))
            return moves->paths[slot];
    return NULL;
}

const Path *find_debt(const Moves *moves, const Variable *variable) {
    return find_debt_below(moves, variable->root, variable->kind == VARIABLE_GLOBAL);
}

static void complain_of_debt(Moves *moves, const Event *event, const Path *hole) {
    Flow *flow = moves->flow;
    const Event *move =
        path_flags(moves, hole) & MAY_BE_MOVED ? find_earlier(flow, event, is_move_of, hole) : NULL;
    const char *name = path_name(flow, hole);
    if (move)
        complain(
            flow, move,
            &(Complaint){
                .kind = "move-out-of-borrow",
                .span = move->span,
                .message = SAY(flow, "%s is only borrowed, and is left without a value", name),
                .label = "moved or released here",
                .help = help_for(
                    move, "assign it a new value or NULL; a function that empties its argument "
                          "takes it as `tn_sink`"),
                .later = {{event->span, "its owner can see it again from here"}}});
    else
        complain(flow, NULL,
                 &(Complaint){.kind = "uninitialized",
                              .span = event->span,
                              .message = SAY(flow, "%s is handed back without a value", name),
                              .label = "it may still be unset here",
                              .help = "give it a value, or NULL, on every path"});
}

static void judge_end(Moves *moves, const Event *event) {
    const Path *debt = find_debt_below(moves, event->path, false);
    if (debt)
        complain_of_debt(moves, event, debt);
    judge_loss(moves, event, event->path, event->path->slot);
}

static void judge_cleanup(Moves *moves, const Event *event) {
    Flow *flow = moves->flow;
    const Variable *variable = event->path->variable;
    const Path *stale = find_flagged(moves, event->path, MAY_BE_STALE);
    const Path *unset = find_flagged(moves, event->path, MAY_BE_UNSET);
    const Event *move = stale ? find_earlier(flow, event, is_move_of, stale) : NULL;
    if (move)
        complain(
            flow, move,
            &(Complaint){.kind = "drop-after-move",
                         .span = move->span,
                         .message = SAY(flow, "%s is moved, and its cleanup then releases it again",
                                        path_name(flow, stale)),
                         .label = "moved here, but not emptied",
                         .help = "move it with `tn_move`, or set it to NULL afterwards",
                         .later = {{event->span, "the cleanup runs here"}}});
    else if (unset)
        complain(flow, variable,
                 &(Complaint){
                     .kind = "uninitialized",
                     .span = event->span,
                     .message = SAY(flow, "the cleanup of %s may run before it has a value",
                                    path_name(flow, unset)),
                     .label = "the cleanup runs here",
                     .help = "initialise it where it is declared, and let no jump pass over that",
                     .notes = {{variable->span, "declared here"}}});
}

typedef enum { VERDICT_SUCCESS, VERDICT_FAILURE, VERDICT_UNKNOWN } Verdict;

static Verdict verdict_for(const Moves *moves, const Variable *variable) {
    if (!variable->slot || !variable->slot->annotation.has_condition)
        return VERDICT_SUCCESS;
    Condition condition = variable->slot->annotation.condition;
    if (moves->outcome.holder != flow_variable(moves->flow, RESULT_LOCAL)->root)
        return VERDICT_UNKNOWN;
    if (!outcome_allows(moves->outcome, condition.operation, condition.value))
        return VERDICT_FAILURE;
    return outcome_allows(moves->outcome, operator_negated(condition.operation), condition.value)
               ? VERDICT_UNKNOWN
               : VERDICT_SUCCESS;
}

static bool is_write_to(const Event *event, const void *path) {
    return event->kind == EVENT_WRITE && event->path == path;
}

/* On failure the caller keeps what it gave, and gets nothing. */
static void judge_condition(Moves *moves, const Event *event, const Variable *parameter) {
    Flow *flow = moves->flow;
    const Path *root = parameter->root;
    const char *name = path_name(flow, root);
    Verdict verdict = verdict_for(moves, parameter);
    Complaint complaint = {
        .kind = "broken-condition", .span = event->span, .label = "returned here"};
    if (verdict == VERDICT_UNKNOWN) {
        complaint.message =
            SAY(flow, "cannot tell whether this result meets the `tn_if` of %s", name);
        complaint.help = "return a constant, or test the value before returning it";
    } else if (verdict == VERDICT_FAILURE && root->shape->role == ROLE_OUT) {
        FOR_EACH_STATEFUL_CHILD(target, root)
        judge_loss(moves, event, target, target->slot);
    } else if (verdict == VERDICT_FAILURE) {
        const Path *gone = find_flagged(moves, root, LACKS_VALUE);
        const Event *move = gone ? find_earlier(flow, event, is_move_of, gone)
                                 : find_earlier(flow, event, is_write_to, root);
        if (!gone && !move)
            return;
        complaint.message =
            SAY(flow, "%s is taken although the result tells that it was not", name);
        complaint.notes[0] = move ? (Remark){move->span, "taken here"} : (Remark){0};
    }
    if (complaint.message)
        complain(flow, NULL, &complaint);
}

/* After a drop function, libtenure drops the fields that are listed and forgets the others. */
static void judge_drop_function(Moves *moves, const Event *event, const Path *value) {
    Flow *flow = moves->flow;
    for (uint32_t slot = value->slot; slot < value->slot_end; slot++) {
        const Path *part = moves->paths[slot];
        uint8_t flags = state_get(&moves->state, slot);
        if (!(flags & (MAY_OWN | MAY_BE_STALE)) || !is_owned_by(value, part))
            continue;
        bool is_listed = description_lists(flow->pool, flow->dropped, value, part);
        if (is_listed && flags & MAY_BE_STALE)
            complain_of_debt(moves, event, part);
        else if (!is_listed && flags & MAY_OWN && flow->is_strict)
            complain(flow, part,
                     &(Complaint){.kind = "leak",
                                  .span = event->span,
                                  .message = SAY(
                                      flow,
                                      "%s is neither released by this drop nor listed in `TN_TYPE`",
                                      path_name(flow, part)),
                                  .label = "the value is gone after this"});
    }
}

static void judge_return(Moves *moves, const Event *event) {
    if (moves->flow->dropped) {
        const Path *parameter = flow_variable(moves->flow, FIRST_PARAMETER)->root;
        FOR_EACH_STATEFUL_CHILD(value, parameter)
        if (role_is_exclusive(parameter->shape->role))
            judge_drop_function(moves, event, value);
    }
    const State *state = &moves->state;
    for (uint32_t slot = state_find(state, 0, MAY_OWN); slot < moves->slot_count;) {
        const Variable *variable = moves->paths[slot]->variable;
        if (variable->kind != VARIABLE_RESULT && variable->kind != VARIABLE_GLOBAL &&
            verdict_for(moves, variable) == VERDICT_SUCCESS)
            judge_loss(moves, event, variable->root, slot);
        slot = state_find(state, variable->root->slot_end, MAY_OWN);
    }
    for (uint32_t i = 0; i < moves->debtor_count; i++) {
        const Path *debt = find_debt(moves, moves->debtors[i]);
        if (debt && verdict_for(moves, moves->debtors[i]) == VERDICT_SUCCESS)
            complain_of_debt(moves, event, debt);
    }
    for (uint32_t i = FIRST_PARAMETER; i < moves->flow->signature->slot_count; i++)
        if (moves->flow->signature->slots[i].annotation.has_condition)
            judge_condition(moves, event, flow_variable(moves->flow, i));
}

static void judge_jump(Moves *moves, const Event *event) {
    Flow *flow = moves->flow;
    for (uint32_t i = 0; i < moves->debtor_count; i++) {
        const Path *debt = find_debt(moves, moves->debtors[i]);
        if (debt && path_flags(moves, debt) & MAY_BE_MOVED)
            complain_of_debt(moves, event, debt);
    }
    for (uint32_t slot = state_find(&moves->state, 0, MAY_OWN); slot < moves->slot_count;
         slot = state_find(&moves->state, slot + 1, MAY_OWN)) {
        const Path *owner = moves->paths[slot];
        const Variable *variable = owner->variable;
        if (!is_owned_by(variable->root, owner) || variable->kind == VARIABLE_GLOBAL ||
            variable->may_leak)
            continue;
        complain(
            flow, NULL,
            &(Complaint){.kind = "jump-past-owner",
                         .span = event->span,
                         .message = SAY(flow, "`%s` may never come back while %s owns something",
                                        event->name, path_name(flow, owner)),
                         .label = "no cleanup runs after a longjmp, or when the thread is ended",
                         .help = "release it first, or keep it where the handler can release it",
                         .notes = {{variable->span, "declared here"}}});
        return;
    }
}

void judge_event(Moves *moves, const Event *event) {
    if (flow_has_heard_enough(moves->flow))
        return;
    const Path *path = event->path;
    switch (event->kind) {
    case EVENT_PEEK:
    case EVENT_READ:
    case EVENT_SHARE:
    case EVENT_LEND:
    case EVENT_UPDATE:
        judge_use(moves, event);
        break;
    case EVENT_MOVE:
        judge_use(moves, event);
        /* Elements are not told apart, so it is not known whether each was released. */
        FOR_EACH_STATEFUL_CHILD(target, path)
        if (event->frees_only_block && !event->ignores_content && !path_has_neighbours(target))
            judge_loss(moves, event, path, target->slot);
        break;
    case EVENT_WRITE:
        judge_use(moves, event);
        if (path->has_state)
            judge_end(moves, event);
        break;
    case EVENT_SET:
    case EVENT_DEAD:
        if (path->has_state && (event->kind == EVENT_DEAD || event->replaces))
            judge_end(moves, event);
        break;
    case EVENT_DROP:
        if (path->has_state)
            judge_cleanup(moves, event);
        break;
    case EVENT_JUMP:
        judge_jump(moves, event);
        break;
    case EVENT_RETURN:
        judge_return(moves, event);
        break;
    default:
        break;
    }
}
