/* Operands whose order C leaves open.
 *
 * The IR has one order. A program is refused when another would make it wrong, which is when one
 * operand may free or move what another finds through a pointer:
 *
 *     v.data[0] = grow(&v);           the element may be found before the vector grows
 *     use(grow(&v), &v.data[0]);      gcc evaluates arguments from the right
 *
 * The events of an operand are known by the temporaries that carry its value, and by its text.
 */
#include "borrow/lower.h"

/* Events from `first` up to, but not including, `end`. */
typedef struct {
    uint32_t first, end;
} Extent;

static bool is_change(const Event *event) {
    return event->path && event->path->variable->kind != VARIABLE_TEMPORARY &&
           (event->kind == EVENT_WRITE || event->kind == EVENT_LEND || event->kind == EVENT_MOVE ||
            event->destroys ||
            (event->kind == EVENT_UPDATE && event->path->variable->kind == VARIABLE_COLLECTED));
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

/* Could the change have freed, or cut loose, what was found through `path`? */
static bool undermines(const Event *change, const Path *path, bool is_value) {
    if (change->path->variable->kind == VARIABLE_COLLECTED)
        return is_owned_by_collected(path, is_value);
    if (change->path->variable != path->variable || (path->reach == REACH_RAW && !change->destroys))
        return false;
    if (is_value && path->shape->is_tracked && path_is_prefix(change->path, path))
        return true;
    for (; path->depth > change->path->depth; path = path->parent)
        if (path->step == STEP_DEREF && path->parent->shape->role &&
            access_reaches(change->path, DEPTH_ALL, path->parent))
            return true;
    return false;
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
    return change->kind != EVENT_MOVE || (change->empties && change->path->reach != REACH_OWNED);
}

static void check_against(Flow *flow, Extent other, const Path *path, bool is_value) {
    for (uint32_t point = other.first; path && point < other.end; point++) {
        const Event *event = flow_event(flow, point);
        if (is_change(event) && leaves_usable(event) && undermines(event, path, is_value))
            complain_of_order(flow, event);
    }
}

static bool is_within(Span part, Span whole) {
    if (part.file.index != whole.file.index || part.line < whole.line)
        return false;
    if (part.line > whole.line)
        return !whole.length;
    return part.column >= whole.column &&
           (!whole.length || part.column < whole.column + whole.length);
}

/* The first event of the expression that the present statement completes. All the code of a macro
 * has one span, which therefore tells nothing. */
static uint32_t start_of_expression(const Lowering *lowering) {
    const Flow *flow = lowering->flow;
    Span span = lowering->statements[lowering->at]->span;
    uint32_t point = lowering->first_event;
    for (; point && !span.in_macro; point--) {
        const Event *event = flow_event(flow, point - 1);
        if (!is_within(event->span, span) && flow_node(flow, event->node)->last != point - 1)
            break;
    }
    return point;
}

static void widen_to(Extent *extent, const LocalFacts *local) {
    if (local && local->is_temporary && !local->is_inferred && local->assignments)
        *extent = (Extent){MIN(extent->first, local->began), MAX(extent->end, local->finished)};
}

/* The events that computed the temporaries in a place. Without any, it starts after its end. */
static Extent extent_of(const Lowering *lowering, PlaceId id) {
    Extent extent = {UINT32_MAX, 0};
    for (const Place *place; id.index; id = place->base) {
        place = unit_place(lowering_unit(lowering), id);
        widen_to(&extent, local_at(lowering, id));
        if (place->kind == PLACE_INDEX)
            widen_to(&extent, local_at(lowering, place_in(place->subscript)));
    }
    return extent;
}

static bool was_read(const Flow *flow, const LocalFacts *temporary, const Path *path) {
    for (uint32_t point = temporary->began; point < temporary->finished; point++) {
        const Path *read = flow_event(flow, point)->path;
        if (read && path_is_prefix(path, read))
            return true;
    }
    return false;
}

void check_order(Lowering *lowering, const LocalFacts *temporary) {
    Flow *flow = lowering->flow;
    Value value = temporary->value;
    for (uint32_t point = temporary->finished; point < lowering->first_event; point++) {
        const Event *event = flow_event(flow, point);
        if (!is_change(event))
            continue;
        if (event->kind == EVENT_MOVE
                ? was_read(flow, temporary, event->path)
                : value.path && undermines(event, value.path, value.kind == VALUE_PLACE)) {
            complain_of_order(flow, event);
            return;
        }
    }
}

/* A value that no variable names, and that keeps the loans which were made to compute it. */
static bool carries_loans(Value value) {
    const Variable *variable = value.path->variable;
    return variable->root->shape->regions &&
           (variable->kind == VARIABLE_TEMPORARY ||
            (variable->kind == VARIABLE_LOCAL && !variable->name));
}

static void check_loans_of(Flow *flow, const Event *change, Extent own) {
    for (uint32_t point = own.first; point < own.end; point++) {
        const Event *loan = flow_event(flow, point);
        if (loan->region != NO_REGION && loan->path->variable == change->path->variable &&
            leaves_usable(change) && access_reaches(change->path, DEPTH_ALL, loan->path))
            complain_of_order(flow, change);
    }
}

/* The value was computed by `own`, but might have been before `earlier`. */
static void check_overtaking(Flow *flow, Extent earlier, Value value, Extent own) {
    if (!value.path)
        return;
    check_against(flow, earlier, value.path, value.kind == VALUE_PLACE);
    for (uint32_t point = earlier.first; carries_loans(value) && point < earlier.end; point++)
        if (is_change(flow_event(flow, point)))
            check_loans_of(flow, flow_event(flow, point), own);
}

void check_second_operand(Lowering *lowering, PlaceId first, PlaceId second, Value value) {
    Extent earlier = extent_of(lowering, first), own = extent_of(lowering, second);
    earlier.end = MIN(earlier.end, own.first);
    check_overtaking(lowering->flow, earlier, value, own);
}

void check_argument_order(Lowering *lowering, const Argument *argument, Value value) {
    const Flow *flow = lowering->flow;
    if (!value.path || (!value.path->depth && !value.path->shape->is_tracked))
        return;
    Extent own = extent_of(lowering, place_in(argument->value));
    Extent earlier = {MIN(start_of_expression(lowering), lowering->began), 0};
    for (earlier.end = earlier.first;
         earlier.end < MIN(own.first, lowering->first_event) &&
         (argument->span.in_macro ||
          !is_within(flow_event(flow, earlier.end)->span, argument->span));)
        earlier.end++;
    check_overtaking(lowering->flow, earlier, value, (Extent){earlier.end, own.end});
}

void check_subscript_order(Lowering *lowering, Operand subscript, const Path *element) {
    check_against(lowering->flow, extent_of(lowering, place_in(subscript)), element, false);
}

void check_store_order(Lowering *lowering, PlaceId target, const Path *path, Value value) {
    if (local_at(lowering, target))
        return;
    const Statement *statement = lowering->statements[lowering->at];
    Extent found = extent_of(lowering, target);
    Extent stored = {found.first <= found.end ? found.end
                                              : MIN(start_of_expression(lowering), lowering->began),
                     next_point(lowering)};
    check_against(lowering->flow, stored, path, false);
    if (!statement->span.in_macro)
        check_overtaking(lowering->flow, found, value, stored);
}
