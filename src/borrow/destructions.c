/* What a function may grow, clear or drop in the target of a parameter.
 *
 * `add(&list)` moves the elements as surely as the push inside it does, so a plain pointer into
 * them must not be used afterwards. The callee is lowered once, in silence, to find that out.
 */
#include <string.h>

#include "borrow/lower.h"

enum { MAX_FIELDS = 6, MAX_DEPTH = 32 };

typedef struct Destruction {
    const struct Destruction *next;
    uint32_t parameter;
    const Shape *target;            /* that the callee expects */
    uint32_t positions[MAX_FIELDS]; /* of the fields that lead from the target to the place */
    uint32_t field_count;
    bool is_growth;
} Destruction;

static const Destruction no_more = {0};

/* Does the path still hold what the caller put there? */
static bool is_as_passed(const Flow *flow, const Event *destruction) {
    const Path *path = destruction->path;
    const Variable *variable = path->variable;
    for (uint32_t i = 0; i < variable->event_count; i++) {
        const Event *event = flow_event(flow, variable->events[i]);
        bool moves = (event->kind == EVENT_MOVE || event->kind == EVENT_STIR) && !event->destroys;
        if (moves && event < destruction && access_reaches(event->path, DEPTH_ALL, path))
            return false;
        if (event->path == variable->root &&
            (event->kind == EVENT_WRITE || event->kind == EVENT_UPDATE))
            return false;
    }
    return true;
}

/* False unless only fields lie between a parameter's target and the event's path. */
static bool describe(const Flow *flow, const Event *event, Destruction *destruction) {
    const Path *step = event->path;
    const Variable *variable = step->variable;
    if (variable->kind != VARIABLE_PARAMETER || !step->depth || step->depth > MAX_FIELDS + 1)
        return false;
    *destruction = (Destruction){.parameter = variable->number - FIRST_PARAMETER,
                                 .target = variable->root->shape->target,
                                 .field_count = step->depth - 1,
                                 .is_growth = event->frees_only_block};
    for (; step->step == STEP_FIELD && step->depth > 1; step = step->parent)
        destruction->positions[step->depth - 2] = step->field - shape_fields(step->parent->shape);
    return step->depth == 1 && step->step == STEP_DEREF && is_as_passed(flow, event);
}

static bool is_listed(const Destruction *list, const Destruction *wanted) {
    for (; list != &no_more; list = list->next)
        if (list->parameter == wanted->parameter && list->field_count == wanted->field_count &&
            list->is_growth == wanted->is_growth &&
            !memcmp(list->positions, wanted->positions, sizeof list->positions))
            return true;
    return false;
}

static const Destruction *find_destructions(Callees *callees, const Entity *function) {
    Flow flow = {.pool = pool_new(),
                 .shapes = callees->shapes,
                 .unit = function->module->unit,
                 .function = function->name,
                 .signature = signature_of_entity(callees, function)};
    flow_open(&flow);
    if (!flow.signature->problem)
        lower_body(&flow, callees, function);
    const Destruction *list = &no_more;
    for (uint32_t point = 0; point < flow.events->len; point++) {
        const Event *event = flow_event(&flow, point);
        Destruction found;
        if (event->destroys && describe(&flow, event, &found) && !is_listed(list, &found)) {
            found.next = list;
            list = pool_copy(callees->pool, &found, sizeof found);
        }
    }
    flow_close(&flow);
    pool_free(flow.pool);
    return list;
}

/* A call that leads back to the function, or lies too deep, is taken to destroy nothing. */
static const Destruction *destructions_of(Callees *callees, const Entity *function) {
    const Destruction **known = &callees->destructions[function->number];
    if (!*known && callees->destruction_depth < MAX_DEPTH) {
        *known = &no_more;
        callees->destruction_depth++;
        *known = find_destructions(callees, function);
        callees->destruction_depth--;
    }
    return *known ? *known : &no_more;
}

void emit_destructions(Lowering *lowering, const Entity *callee, uint32_t parameter, Path *target) {
    if (!target->shape->owns || !lowering->callees->uses_library)
        return;
    for (const Destruction *each = destructions_of(lowering->callees, callee); each != &no_more;
         each = each->next) {
        if (each->parameter != parameter || !shapes_agree(each->target, target->shape))
            continue;
        Path *path = target;
        uint32_t depth = 0;
        for (;
             depth < each->field_count && each->positions[depth] < path->shape->type->members.count;
             depth++)
            path = path_field(lowering->flow, path, path->shape->module,
                              shape_fields(path->shape) + each->positions[depth]);
        if (depth < each->field_count)
            continue;
        Event *event = emit(lowering, EVENT_STIR, path);
        event->destroys = true;
        event->frees_only_block = each->is_growth;
    }
}
