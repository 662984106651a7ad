/* The IR has one order. A program is refused when another that C allows would make it wrong, which
 * is when one operand may free or move what another finds through a pointer, or has borrowed:
 *
 *     v.data[0] = grow(&v);           the element may be found before the vector grows
 *     use(*element, grow(&v));        gcc evaluates arguments from the right
 *
 * Operands may be interleaved, except that a call, a statement expression and a value in an
 * initialiser list each run whole. An operand's events lie in its evaluation, but for the last read
 * or borrow, which the statement that uses the operand makes: that is checked as a value.
 */
#include "borrow/order.h"

#include "borrow/lower.h"

void extents_open(Flow *flow, const Body *body) {
    flow->extents = POOL_NEW(flow->pool, Extent, body->evaluations.count + 1);
    for (uint32_t id = 1; id <= body->evaluations.count; id++) {
        const Evaluation *row = &flow->unit->evaluations[body->evaluations.first + id - 1];
        const Extent *outer = &flow->extents[row->outer.index];
        flow->extents[id] =
            (Extent){.row = row, .depth = outer->depth + 1, .outermost = outer->outermost ?: id};
    }
}

static Extent *extent_of(const Flow *flow, EvaluationId id) {
    return &flow->extents[id.index];
}

static const Extent *outermost_of(const Flow *flow, EvaluationId id) {
    return &flow->extents[extent_of(flow, id)->outermost];
}

static bool is_kind(const Flow *flow, EvaluationId id, EvaluationKind kind) {
    return id.index && extent_of(flow, id)->row->kind == kind;
}

static EvaluationId outer_of(const Flow *flow, EvaluationId id) {
    return extent_of(flow, id)->row->outer;
}

void extents_add(Flow *flow, uint32_t point) {
    const Event *event = flow_event(flow, point);
    if (!event->evaluation.index)
        return;
    Extent *outermost = &flow->extents[extent_of(flow, event->evaluation)->outermost];
    if (!outermost->end)
        outermost->first = point;
    outermost->end = point + 1;
    if (event->kind == EVENT_NOTHING || event->kind == EVENT_MOVE || event->kind == EVENT_WRITE)
        for (EvaluationId id = event->evaluation; id.index && event->is_by_call;
             id = outer_of(flow, id))
            extent_of(flow, id)->last_call = point;
}

/* Where the ways from the root to two evaluations part. */
typedef struct {
    EvaluationId ours, theirs; /* two operands of one node, or else none */
    EvaluationId unit;         /* the outermost part of ours that runs whole, if any */
} Parting;

static Parting find_parting(const Flow *flow, EvaluationId ours, EvaluationId theirs) {
    Parting parting = {0};
    while (ours.index != theirs.index) {
        if (extent_of(flow, ours)->depth < extent_of(flow, theirs)->depth) {
            parting.theirs = theirs;
            theirs = outer_of(flow, theirs);
            continue;
        }
        if (is_kind(flow, ours, EVALUATION_BLOCK))
            parting.unit = ours;
        parting.ours = ours;
        ours = outer_of(flow, ours);
    }
    if (is_kind(flow, ours, EVALUATION_LIST))
        parting.unit = parting.ours;
    return is_kind(flow, parting.ours, EVALUATION_OPERAND) && parting.theirs.index ? parting
                                                                                   : (Parting){0};
}

static bool is_change(const Event *event) {
    return event->path && event->path->variable->kind != VARIABLE_TEMPORARY &&
           (event->kind == EVENT_WRITE || event->kind == EVENT_LEND || event->kind == EVENT_MOVE ||
            event->destroys ||
            (event->kind == EVENT_UPDATE && event->path->variable->kind == VARIABLE_COLLECTED));
}

/* In `(Text){strlen(p), p}` the owner is only copied: nothing can free it before the list ends.
 * Nor does a borrow change anything until a call is given it. */
static bool only_copies(const Flow *flow, const Event *change, EvaluationId operand) {
    return ((change->kind == EVENT_MOVE && !change->empties) || change->kind == EVENT_LEND) &&
           flow_event(flow, extent_of(flow, operand)->last_call) < change;
}

/* Is it, or does it lie behind, an owner in a collected object? */
static bool is_owned_by_collected(const Path *path, bool is_value) {
    bool is_owned = is_value && path->shape->owns;
    for (; path->parent; path = path->parent) {
        if (path->step == STEP_DEREF && path->parent->shape->is_collected && is_owned)
            return true;
        is_owned |= path->step == STEP_DEREF && path->parent->shape->owns;
    }
    return false;
}

/* Might the path have had no value before? */
static bool fills(const Event *change) {
    return change->path->has_state && (change->kind == EVENT_WRITE || change->ignores_content);
}

/* Could the change have freed, or cut loose, what was found through `path`? What a shared borrow
 * points to stays, wherever the borrow is pointed next. */
static bool undermines(const Event *change, const Path *path, bool is_value) {
    if (change->path->variable->kind == VARIABLE_COLLECTED)
        return is_owned_by_collected(path, is_value);
    if (change->path->variable != path->variable || (path->reach == REACH_RAW && !change->destroys))
        return false;
    if (is_value && path->shape->is_tracked && path_is_prefix(change->path, path))
        return true;
    bool is_undermined = false;
    for (; path->depth > change->path->depth; path = path->parent)
        if (path->step == STEP_DEREF && path->parent->shape->role &&
            access_reaches(change->path, DEPTH_ALL, path->parent))
            is_undermined = path->parent->shape->role != ROLE_REF || fills(change);
    return is_undermined;
}

static void complain_of_order(Flow *flow, const Event *change) {
    complain(flow, NULL,
             &(Complaint){.kind = "unsequenced",
                          .span = change->span,
                          .message = SAY(flow, "%s is %s by one operand and used by another",
                                         path_name(flow, change->path),
                                         change->kind == EVENT_MOVE ? "moved" : "changed"),
                          .label = "compilers differ on whether this happens first",
                          .help = "compute one of them in a statement of its own"});
}

/* Most moves leave a place that moves.c lets nobody use. */
static bool leaves_usable(const Event *change) {
    return change->kind != EVENT_MOVE || !change->path->has_state ||
           (change->empties && change->path->reach != REACH_OWNED);
}

static bool is_access(const Event *event) {
    return event->kind >= EVENT_PEEK && event->kind <= EVENT_UPDATE;
}

/* A number in a struct that was moved, and not emptied, is still there. */
static bool reads_old_bytes(const Event *access, const Event *move) {
    return !move->empties && access->kind <= EVENT_READ && !access->path->shape->has_pointers &&
           path_is_prefix(move->path, access->path) &&
           access_reaches(move->path, DEPTH_VALUE, access->path);
}

static bool is_upset_by(const Flow *flow, const Event *access, const Event *change) {
    Parting parting = find_parting(flow, access->evaluation, change->evaluation);
    if (!parting.ours.index || only_copies(flow, change, parting.theirs))
        return false;
    if (!leaves_usable(change))
        return access < change && access_reaches(change->path, DEPTH_ALL, access->path) &&
               !reads_old_bytes(access, change);
    if (access->path->variable->kind == VARIABLE_COLLECTED)
        return access->source && !parting.unit.index && undermines(change, access->source, false);
    if (fills(change) && access > change && path_is_prefix(change->path, access->path))
        return access->kind != EVENT_WRITE || access->path != change->path;
    return !parting.unit.index && undermines(change, access->path, false);
}

/* Each event of the variable in the whole expression around an evaluation. */
#define FOR_EACH_NEARBY(event, flow, variable, evaluation)                                         \
    for (uint32_t at_ = variable_seek(variable, outermost_of(flow, evaluation)->first);            \
         at_ < (variable)->event_count &&                                                          \
         (variable)->events[at_] < outermost_of(flow, evaluation)->end &&                          \
         ((event) = flow_event(flow, (variable)->events[at_]));                                    \
         at_++)

void check_unordered_accesses(Flow *flow) {
    for (uint32_t point = 0; point < flow->events->len; point++) {
        const Event *change = flow_event(flow, point), *access;
        if (!change->evaluation.index || !is_change(change))
            continue;
        FOR_EACH_NEARBY(access, flow, change->path->variable, change->evaluation) {
            if (is_access(access) && is_upset_by(flow, access, change)) {
                complain_of_order(flow, change);
                break;
            }
        }
    }
}

bool is_used_by_another_operand(const Flow *flow, const Variable *variable, const Event *event) {
    const Event *use;
    FOR_EACH_NEARBY(use, flow, variable, event->evaluation) {
        if (is_access(use) && find_parting(flow, use->evaluation, event->evaluation).ours.index)
            return true;
    }
    return false;
}

static bool may_come_between(const Flow *flow, const Event *change, const Event *loan,
                             const Event *use) {
    Parting start = find_parting(flow, loan->evaluation, change->evaluation);
    Parting end = find_parting(flow, use->evaluation, change->evaluation);
    if (start.unit.index && start.unit.index == end.unit.index)
        return false;
    EvaluationId operand = end.theirs.index ? end.theirs : start.theirs;
    return operand.index && !only_copies(flow, change, operand);
}

void check_unordered_loan(Flow *flow, const Event *loan, const Event *use,
                          bool (*breaks)(const Event *access, const Event *loan)) {
    const Event *ends[] = {loan, use}, *change;
    for (size_t i = 0; i < G_N_ELEMENTS(ends) && use->step != loan->step; i++)
        FOR_EACH_NEARBY(change, flow, loan->path->variable, ends[i]->evaluation)
    if (is_change(change) && breaks(change, loan) && may_come_between(flow, change, loan, use) &&
        (change > loan || leaves_usable(change)))
        complain_of_order(flow, change);
}

/* The operand of `whole` that the event lies in, or NULL. */
static const Evaluation *operand_around(const Flow *flow, const Event *event, EvaluationId whole) {
    for (EvaluationId id = event->evaluation; id.index > whole.index; id = outer_of(flow, id))
        if (outer_of(flow, id).index == whole.index)
            return extent_of(flow, id)->row;
    return NULL;
}

/* Of what the operand at `position` has found, against the changes that the others have made. */
static void check_against_others(Flow *flow, EvaluationId whole, uint32_t position,
                                 const Path *path, bool is_value) {
    const Extent *all = outermost_of(flow, whole);
    for (uint32_t point = all->end; path && point-- > all->first;) {
        const Event *event = flow_event(flow, point);
        if (!is_change(event) || !leaves_usable(event) || !undermines(event, path, is_value))
            continue;
        const Evaluation *operand = operand_around(flow, event, whole);
        if (operand && operand->position != position)
            complain_of_order(flow, event);
    }
}

void check_order(Lowering *lowering, const LocalFacts *temporary) {
    Flow *flow = lowering->flow;
    Value value = temporary->value;
    for (uint32_t point = temporary->finished; value.path && point < lowering->first_event;
         point++) {
        const Event *event = flow_event(flow, point);
        if (is_change(event) && event->kind != EVENT_MOVE &&
            undermines(event, value.path, value.kind == VALUE_PLACE)) {
            complain_of_order(flow, event);
            return;
        }
    }
}

void check_operand_order(Lowering *lowering, uint32_t position, Value value) {
    if (is_kind(lowering->flow, lowering->evaluation, EVALUATION_OPERATION))
        check_against_others(lowering->flow, lowering->evaluation, position, value.path,
                             value.kind == VALUE_PLACE);
}

/* The node of that kind whose second operand the statement completes, or none. */
static EvaluationId completed_by(const Flow *flow, EvaluationId id, EvaluationKind kind) {
    while (is_kind(flow, id, EVALUATION_OPERATION) || is_kind(flow, id, EVALUATION_BLOCK))
        id = outer_of(flow, id);
    bool is_second =
        is_kind(flow, id, EVALUATION_OPERAND) && extent_of(flow, id)->row->position == 1;
    return is_second && is_kind(flow, outer_of(flow, id), kind) ? outer_of(flow, id)
                                                                : (EvaluationId){0};
}

void check_subscript_order(Lowering *lowering, Operand subscript, const Path *element) {
    const LocalFacts *index = local_at(lowering, place_in(subscript));
    if (!index || !index->is_temporary || !index->assignments)
        return;
    EvaluationId whole = completed_by(
        lowering->flow, lowering->statements[index->defined_at]->evaluation, EVALUATION_SUBSCRIPT);
    if (whole.index)
        check_against_others(lowering->flow, whole, 0, element, false);
}

void check_store_order(Lowering *lowering, const Path *target, Value value) {
    Flow *flow = lowering->flow;
    EvaluationId whole = completed_by(flow, lowering->evaluation, EVALUATION_ASSIGNMENT);
    if (!whole.index)
        return;
    check_against_others(flow, whole, 0, target, false);
    check_against_others(flow, whole, 1, value.path, value.kind == VALUE_PLACE);
    lowering->evaluation = whole; /* the store follows both operands */
}
