/* Follows paths until no item sees a new one, then once more to record what passes each step. */
#include "fix/path.h"

enum { MOST_PATHS = 48, MOST_VISITS = 200000 };

/* What a patch adds on a step. */
enum { STEP_CHANGES = 1, STEP_MOVES = 2, STEP_FLAGS = 4 };

typedef struct {
    Tracer tracer;
    GArray **paths; /* by item: those that reach it */
    bool *is_waiting;
    uint8_t *additions; /* by step */
    bool is_recording;
} Walk;

static const Seen NOTHING_SEEN = {.written = ALL_WRITTEN};

static void add_seen(Seen *seen, Seen more) {
    seen->holds |= more.holds;
    seen->may_fail |= more.may_fail;
    seen->written &= more.written;
    seen->lent |= more.lent;
}

/* Facts about dead locals would crowd out the others. */
static void forget_dead(const Function *function, Path *path, const Item *from, const Item *to) {
    const Flow *flow = &function->flow;
    uint32_t row = from->statement ? from->statement - function->unit->statements : 0;
    for (uint32_t local = from->statement ? flow->first_dying[row - flow->statements.first] : 0;
         local; local = flow->next_dying[local])
        path_set_fact(path, (Fact){RANGE_ANY, .local = local});
    for (uint32_t i = path->fact_count; to->starts != NO_POSITION && i--;) {
        uint32_t local = path->facts[i].local;
        if (local != RESULT_LOCAL && !flow->is_addressed[local] &&
            !flow_is_live(flow, to->starts, local))
            path_set_fact(path, (Fact){RANGE_ANY, .local = local});
    }
}

static void take_step(Walk *walk, Path *path, uint32_t index) {
    Tracer *tracer = &walk->tracer;
    const Function *function = tracer->function;
    Step step = function->steps[index];
    path->is_flagged |= (walk->additions[index] & STEP_FLAGS) != 0;
    if (walk->additions[index] & STEP_MOVES)
        path_move(tracer, path);
    if (walk->is_recording && path->is_flagged == tracer->subject->follows_unflagged)
        return;
    if (walk->is_recording) {
        Hold hold = path_hold(tracer, path);
        bool is_object = 1U << hold & HOLDS_OBJECT;
        add_seen(&tracer->trace->seen[index],
                 (Seen){1U << hold, is_object && !path->is_tested,
                        is_object ? path->written : ALL_WRITTEN, is_object ? path->lent : 0});
        return;
    }
    forget_dead(function, path, &function->items[step.from], &function->items[step.to]);
    if (walk->additions[index] & STEP_CHANGES && path->is_flagged)
        path_change(tracer, path);
    if (!walk->paths[step.to])
        walk->paths[step.to] = g_array_new(false, false, sizeof(Path));
    GArray *paths = walk->paths[step.to];
    for (guint i = 0; i < paths->len; i++) {
        if (paths_agree(&g_array_index(paths, Path, i), path)) {
            walk->is_waiting[step.to] |= path_join(&g_array_index(paths, Path, i), path);
            return;
        }
    }
    g_array_append_vals(paths, path, 1);
    walk->is_waiting[step.to] = true;
    tracer->trace->is_unsafe |= paths->len > MOST_PATHS;
}

static void visit(Walk *walk, uint32_t index) {
    Tracer *tracer = &walk->tracer;
    const Item *item = &tracer->function->items[index];
    for (guint i = 0; walk->paths[index] && i < walk->paths[index]->len; i++) {
        Path path = g_array_index(walk->paths[index], Path, i);
        if (item_is_return(item))
            path_return(tracer, &path);
        if (item->statement && !path_run_statement(tracer, &path, item))
            continue;
        for (uint32_t which = 0; which < item->steps.count; which++) {
            Path next = path;
            if (item->statement || !item->block ||
                path_take_exit(tracer, &next, item->block, which))
                take_step(walk, &next, item->steps.first + which);
        }
    }
}

static void add_at(uint8_t *additions, const Site *sites, uint32_t count, uint8_t addition) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < sites[i].step_count; j++)
            additions[sites[i].steps[j]] |= addition;
}

Trace trace_subject(const Subject *subject, const Trial *trial) {
    const Function *function = subject->function;
    uint32_t count = function->item_count;
    Trace trace = {g_new(Seen, function->step_count), .unknown_calls = g_ptr_array_new(),
                   .keeping_calls = g_ptr_array_new()};
    for (uint32_t i = 0; i < function->step_count; i++)
        trace.seen[i] = NOTHING_SEEN;
    g_autoptr(GArray) reliances = g_array_new(false, false, sizeof(Reliance));
    g_autofree GArray **paths = g_new0(GArray *, count);
    g_autofree bool *is_waiting = g_new0(bool, count);
    g_autofree uint8_t *additions = g_new0(uint8_t, function->step_count);
    const Trial none = {0};
    trial = trial ?: &none;
    add_at(additions, trial->sites, trial->site_count, STEP_CHANGES);
    add_at(additions, subject->moves, subject->move_count, STEP_MOVES);
    add_at(additions, &subject->flagged, 1, STEP_FLAGS);
    Walk walk = {{subject, function, trial, &trace, .reliances = reliances},
                 paths,
                 is_waiting,
                 additions,
                 false};

    paths[0] = g_array_new(false, false, sizeof(Path));
    Path entry = {subject->at_entry, .is_flagged = !subject->flagged.step_count,
                  .written = ALL_WRITTEN};
    g_array_append_val(paths[0], entry);
    is_waiting[0] = true;
    uint32_t visits = 0;
    for (bool has_work = true; has_work && !trace.is_unsafe;) {
        has_work = false;
        for (uint32_t i = 0; i < count && !trace.is_unsafe; i++) {
            if (!is_waiting[i])
                continue;
            is_waiting[i] = false;
            has_work = true;
            visit(&walk, i);
            trace.is_unsafe |= ++visits > MOST_VISITS;
        }
    }
    walk.is_recording = true;
    for (uint32_t i = 0; i < count && !trace.is_unsafe; i++)
        visit(&walk, i);
    for (uint32_t i = 0; i < count; i++)
        g_clear_pointer(&paths[i], g_array_unref);
    return trace;
}

void trace_clear(Trace *trace) {
    g_free(trace->seen);
    g_clear_pointer(&trace->keeping_calls, g_ptr_array_unref);
    g_clear_pointer(&trace->unknown_calls, g_ptr_array_unref);
}

bool trial_is_safe(const Subject *subject, const Trial *trial) {
    g_auto(Trace) trace = trace_subject(subject, trial);
    return !trace.is_unsafe;
}

bool trial_has_step(const Trial *trial, uint32_t step) {
    for (uint32_t i = 0; i < trial->site_count; i++)
        if (site_has_step(trial->sites[i], step))
            return true;
    return false;
}

Seen trace_at(const Trace *trace, Site site) {
    Seen seen = NOTHING_SEEN;
    for (uint32_t i = 0; i < site.step_count && !trace->is_unsafe; i++)
        add_seen(&seen, trace->seen[site.steps[i]]);
    return seen;
}

Seen trace_before(const Trace *trace, const Function *function, uint32_t item) {
    Seen seen = NOTHING_SEEN;
    for (uint32_t i = 0; i < function->step_count && !trace->is_unsafe; i++)
        if (function->steps[i].to == item)
            add_seen(&seen, trace->seen[i]);
    return seen;
}

Seen trace_reaching(const Trace *trace, const Function *function, Position at) {
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < function->step_count; i++)
        if (function->items[function->steps[i].to].at == at &&
            function->items[function->steps[i].from].at != at)
            g_array_append_val(steps, i);
    return trace_at(trace, (Site){.steps = (uint32_t *)steps->data, .step_count = steps->len});
}
