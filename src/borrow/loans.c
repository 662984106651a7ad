/* Checks that nothing disturbs a place while it is lent.
 *
 * A loan starts at its borrow and follows the graph for as long as its region goes on. It also ends
 * where a pointer on its path is assigned, as in `p = &p->next`: the path then means other memory.
 *
 * Unannotated locals may alias as they like, but inference cannot see through libtenure's macros.
 * So a second round lets them keep loans alive, and reports only what frees the memory.
 */
#include "borrow/complain.h"
#include "borrow/order.h"
#include "borrow/path.h"
#include "borrow/regions.h"

typedef struct {
    Flow *flow;
    Solver solver;
    uint32_t *reached; /* by node: the last loan that got there, plus one */
    uint32_t *work;
    bool *is_blamed; /* by event */
    bool for_aliases;
    uint32_t known_first,
        known_end; /* a stretch of the present loan's region, which is often long */
} Checker;

static bool destroys(const Event *access, const Event *loan) {
    if ((!access->destroys && access->kind != EVENT_DROP) || loan->path->is_counted ||
        !access_reaches(access->path, DEPTH_OWNED, loan->path))
        return false;
    uint32_t blocks = 0;
    for (const Path *step = loan->path; step->depth > access->path->depth; step = step->parent)
        blocks += step->step == STEP_DEREF;
    /* A vector stays where it is as it grows, and so do the boxes in it. A loan of the whole that
     * is more than its address stands for something inside. */
    return blocks ? blocks == 1 || !access->frees_only_block : !loan->ignores_content;
}

/* An alias stays good wherever its owner goes, which is not followed. */
static bool takes_owner_away(const Event *access, const Event *loan) {
    return (access->kind == EVENT_MOVE || (access->kind == EVENT_STIR && !access->destroys) ||
            (access->kind == EVENT_LEND && access->content == CONTENT_FULL && !access->destroys)) &&
           path_is_prefix(access->path, loan->path) &&
           !access_reaches(access->path, DEPTH_VALUE, loan->path);
}

static bool conflicts(const Event *access, const Event *loan) {
    bool is_exclusive = loan->kind == EVENT_LEND;
    switch (access->kind) {
    case EVENT_PEEK:
        return is_exclusive && access_reaches(access->path, DEPTH_VALUE, loan->path);
    case EVENT_READ:
    case EVENT_SHARE:
        return is_exclusive && access_reaches(access->path, DEPTH_ALL, loan->path);
    case EVENT_LEND:
    case EVENT_MOVE:
    case EVENT_DROP:
        return access_reaches(access->path, DEPTH_ALL, loan->path);
    case EVENT_WRITE:
    case EVENT_UPDATE:
    case EVENT_DEAD:
        return access_reaches(access->path, DEPTH_OWNED, loan->path);
    default:
        return false;
    }
}

static bool ends_loan(const Event *access, const Event *loan) {
    return (access->kind == EVENT_WRITE || access->kind == EVENT_DEAD) &&
           path_is_prefix(access->path, loan->path) && !path_is_in_element(access->path);
}

static bool is_later_use(const Event *event, const void *trace) {
    if (!event->path || event->kind == EVENT_DEAD || event->kind == EVENT_SET ||
        (event->kind == EVENT_WRITE && !event->path->parent))
        return false;
    const Path *root = event->path->variable->root;
    for (uint32_t r = 0; r < root->shape->regions; r++)
        if (((const uint32_t *)trace)[region_at(root->regions, r)])
            return true;
    return false;
}

/* Why the loan still matters at `point`. Sets `*kept` when it is because the caller gets it. */
static Remark reason_to_last(Checker *checker, const Event *loan, uint32_t point,
                             const Event **kept) {
    Flow *flow = checker->flow;
    g_autofree uint32_t *trace = solver_trace(&checker->solver, loan->region);
    const Event *use =
        flow_search(flow, point - (point > flow_node(flow, flow_event(flow, point)->node)->first),
                    true, is_later_use, trace);
    for (uint32_t r = 0; r < flow->signature->region_count; r++) {
        if (!trace[r])
            continue;
        *kept = solver_blame(&checker->solver, trace, loan->region, r);
        bool is_returned = (*kept)->path && (*kept)->path->variable->kind == VARIABLE_RESULT;
        return (Remark){(*kept)->span, is_returned ? "the borrow is returned here"
                                                   : "the borrow outlasts this function from here"};
    }
    if (!use)
        return (Remark){0};
    return (Remark){use->span, use->kind == EVENT_DROP ? "the borrow is used here, by a cleanup"
                                                       : "the borrow is used later, here"};
}

static void complain_of_outliving(Flow *flow, const Event *loan, const Event *end, Remark reason,
                                  const Event *kept) {
    const char *name = path_name(flow, loan->path->variable->root);
    Complaint complaint = {
        .kind = "outlives-referent",
        .span = loan->span,
        .message = SAY(flow, "%s does not live long enough", name),
        .label = "borrowed here",
        .later = {{end->span, SAY(flow, "%s ends here, while it is still borrowed", name)},
                  reason}};
    if (kept) {
        complaint.message = SAY(flow, "a borrow of %s outlives the function", name);
        complaint.help = "hand over an owner (`tn_own`), or borrow from a parameter";
        complaint.later[0] = kept->span.line == loan->span.line ? (Remark){0} : reason;
        complaint.later[1] = (Remark){0};
    }
    complain(flow, loan, &complaint);
}

static void complain_of_conflict(Checker *checker, const Event *loan, uint32_t point) {
    Flow *flow = checker->flow;
    const Event *access = flow_event(flow, point), *kept = NULL;
    Remark reason = reason_to_last(checker, loan, point, &kept);
    if (access->kind == EVENT_DEAD || access->kind == EVENT_DROP || access->kind == EVENT_RETURN ||
        access->kind == EVENT_JUMP) {
        complain_of_outliving(flow, loan, access, reason, kept);
        return;
    }
    checker->is_blamed[point] = true;
    bool is_exclusive = loan->kind == EVENT_LEND;
    const char *name = path_name(flow, access->path), *how = is_exclusive ? "mutably " : "";
    const char *began = SAY(flow, "%s is borrowed %shere", path_name(flow, loan->path), how);
    if (loan >= access && loan->span.line == access->span.line)
        began = SAY(flow, "%s, in an earlier turn of the loop", began);
    Complaint complaint = {.span = access->span, .notes = {{loan->span, began}}, .later = {reason}};
    switch (access->destroys ? EVENT_MOVE : access->kind) {
    case EVENT_MOVE:
        complaint.kind = "move-while-borrowed";
        complaint.message = SAY(flow, "%s is moved or released while it is borrowed", name);
        complaint.label = access->destroys ? "this may free what is borrowed" : "moved here";
        break;
    case EVENT_WRITE:
    case EVENT_UPDATE:
        complaint.kind = "assign-while-borrowed";
        complaint.message = SAY(flow, "%s is changed while it is borrowed", name);
        complaint.label = "changed here";
        if (access->path->variable->kind == VARIABLE_COLLECTED)
            complaint.help = "any collected pointer may lead to it, and a collection may drop it: "
                             "copy the value first, or borrow it afterwards";
        break;
    case EVENT_LEND:
        complaint.kind = is_exclusive ? "two-mutable-borrows" : "mutable-and-shared";
        complaint.message =
            SAY(flow,
                is_exclusive ? "%s is borrowed mutably twice at once"
                             : "%s is borrowed mutably while a shared borrow is in use",
                name);
        complaint.label = is_exclusive ? "second mutable borrow" : "mutable borrow";
        if (access->path->step == STEP_ELEMENT && loan->path == access->path)
            complaint.help = "elements are not told apart: divide a slice with `tn_split_at_mut`";
        break;
    case EVENT_SHARE:
        complaint.kind = "mutable-and-shared";
        complaint.message = SAY(flow, "%s is borrowed while a mutable borrow is in use", name);
        complaint.label = "shared borrow";
        break;
    default:
        complaint.kind = "use-while-borrowed";
        complaint.message = SAY(flow, "%s is read while it is borrowed mutably", name);
        complaint.label = "read here";
    }
    complain(flow, NULL, &complaint);
}

/* Does the lent memory go when the function does? A thread's own may go straight afterwards. */
static bool ends_with_function(const Flow *flow, const Path *path) {
    const Variable *variable = path->variable;
    return path->reach == REACH_OWNED || (flow->is_strict && variable->is_thread_local &&
                                          access_reaches(variable->root, DEPTH_VALUE, path));
}

/* The first way out of the function in this part of a node at which the loan would still be live. A
 * jump is one only for a loan that the caller can see. */
static const Event *find_exit(const Flow *flow, const Points *region, uint32_t first,
                              uint32_t end) {
    bool outlasts_function = points_end(region, flow->events->len) > flow->events->len;
    for (uint32_t point = outlasts_function ? first : MAX(first + 1, end) - 1; point < end;
         point++) {
        const Event *event = flow_event(flow, point);
        if (event->kind == EVENT_RETURN || (event->kind == EVENT_JUMP && outlasts_function))
            return event;
    }
    return NULL;
}

/* Follows the loan from `first` to the end of the node; false when it ends before that. */
static bool follow(Checker *checker, const Event *loan, const Points *region, const Node *node,
                   uint32_t first) {
    Flow *flow = checker->flow;
    const Variable *variable = loan->path->variable;
    if (first < checker->known_first || first >= checker->known_end) {
        checker->known_first = first;
        checker->known_end = points_end(region, first);
    }
    uint32_t end = MIN(checker->known_end, node->last + 1);
    for (uint32_t i = variable_seek(variable, first);
         i < variable->event_count && variable->events[i] < end; i++) {
        const Event *access = flow_event(flow, variable->events[i]);
        if ((checker->for_aliases ? destroys : conflicts)(access, loan)) {
            if (!checker->is_blamed[variable->events[i]] && !flow_has_heard_enough(flow))
                complain_of_conflict(checker, loan, variable->events[i]);
            return false;
        }
        if (ends_loan(access, loan) || (checker->for_aliases && takes_owner_away(access, loan)))
            return false;
    }
    if (end > first)
        check_unordered_loan(flow, loan, flow_event(flow, end - 1),
                             checker->for_aliases ? destroys : conflicts);
    const Event *exit = ends_with_function(flow, loan->path) && !checker->for_aliases
                            ? find_exit(flow, region, first, end)
                            : NULL;
    if (exit && !flow_has_heard_enough(flow))
        complain_of_conflict(checker, loan, exit - flow_event(flow, 0));
    return end > node->last;
}

static void check_loan(Checker *checker, uint32_t point) {
    Flow *flow = checker->flow;
    const Event *loan = flow_event(flow, point);
    const Points *region = &checker->solver.values[loan->region];
    uint32_t count = 0;
    checker->known_end = 0;
    if (follow(checker, loan, region, flow_node(flow, loan->node), point + 1))
        checker->work[count++] = loan->node;
    while (count) {
        Rows after = flow_node(flow, checker->work[--count])->successors;
        for (uint32_t i = 0; i < after.count; i++) {
            uint32_t number = flow->neighbours[after.first + i];
            if (checker->reached[number] == point + 1)
                continue;
            checker->reached[number] = point + 1;
            const Node *node = flow_node(flow, number);
            if (follow(checker, loan, region, node, node->first))
                checker->work[count++] = number;
        }
    }
}

static void run_round(Checker *checker) {
    Flow *flow = checker->flow;
    checker->reached = POOL_NEW(flow->pool, uint32_t, flow->nodes->len);
    solver_run(&checker->solver, flow, checker->for_aliases);
    if (!checker->for_aliases)
        check_escapes(&checker->solver);
    for (uint32_t point = 0; point < flow->events->len; point++) {
        const Event *event = flow_event(flow, point);
        if (event->region != NO_REGION && (checker->for_aliases || event->kind != EVENT_ALIAS))
            check_loan(checker, point);
    }
}

void check_loans(Flow *flow) {
    if (flow->region_count <= 1)
        return;
    Checker checker = {.flow = flow,
                       .work = POOL_NEW(flow->pool, uint32_t, flow->nodes->len + 1),
                       .is_blamed = POOL_NEW(flow->pool, bool, flow->events->len)};
    run_round(&checker);
    for (uint32_t point = 0; point < flow->events->len; point++)
        checker.for_aliases |=
            flow_event(flow, point)->destroys || flow_event(flow, point)->kind == EVENT_DROP;
    if (checker.for_aliases)
        run_round(&checker);
}
