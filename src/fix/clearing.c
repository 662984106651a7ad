/* Empties a place after its release, on each path by which the stale value comes to the fault. */
#include "fix/drafts.h"
#include "fix/hazards.h"
#include "fix/releasing.h"

enum { MOST_SITES = 16 };

typedef struct {
    Subject subject;
    Site sites[MOST_SITES];
    uint32_t count;
} Clearing;

/* In `free(PRIVATE(self)->name);` the macro hides a cast, without which the place has no name. */
static const char *written_place(const Subject *subject, const Syntax *release) {
    const Token *first = release->first + 2, *last = release->last - 2;
    bool is_through_macro = release->kind == SYNTAX_SIMPLE && subject->member &&
                            last - first == 5 && token_is(first + 2, subject->root_name) &&
                            token_is(last - 1, "->") && token_is(last, subject->member->name);
    return is_through_macro ? tokens_text(subject->function->pool, first, last) : subject->spelling;
}

static Trial trial_of(const Clearing *clearing) {
    return (Trial){.sites = clearing->sites, .site_count = clearing->count, .clears = true};
}

static void add_site(Clearing *clearing, Site site) {
    Trial trial = trial_of(clearing);
    g_auto(Trace) trace = trace_subject(&clearing->subject, &trial);
    if (clearing->count == MOST_SITES || !site.step_count || !can_add_at(site.statement) ||
        (trace_at(&trace, site).holds & ~(HOLDS(EMPTY) | HOLDS(CLEARED))) != HOLDS(RELEASED))
        return;
    clearing->sites[clearing->count] = site;
    trial.site_count++;
    clearing->count += trial_is_safe(&clearing->subject, &trial);
}

/* After the release; or, for `if (close(fd) < 0)`, on each way on from there. */
static void add_sites(Clearing *clearing, const Syntax *release) {
    const Function *function = clearing->subject.function;
    if (function_is_plain(function, release))
        add_site(clearing, site_after(function, release));
    if (release->kind != SYNTAX_IF)
        return;
    for (const Syntax *arm = release->child; arm; arm = arm->next)
        add_site(clearing, site_before(function, arm->kind == SYNTAX_BLOCK ? arm->child : arm));
    if (!syntax_is_unbraced(release) && !release->child->next)
        add_site(clearing, site_before(function, release->next));
}

/* A caller will find a field as any `return` leaves it. */
static bool meets_harm(const Subject *subject, const Finding *finding, const Item *item) {
    return (item->at && lists_exit(subject->function, finding, item->at)) ||
           (finding->remedy.kind == REMEDY_CLEAR_PLACE && subject->is_indirect &&
            item_is_return(item));
}

static bool ends_fault(const Clearing *clearing, const Finding *finding) {
    const Function *function = clearing->subject.function;
    Trial trial = trial_of(clearing);
    g_auto(Trace) trace = trace_subject(&clearing->subject, &trial);
    for (uint32_t i = 0; i < function->step_count; i++) {
        const Item *from = &function->items[function->steps[i].from];
        const Item *to = &function->items[function->steps[i].to];
        if (trace.seen[i].holds & HOLDS(RELEASED) && from->at != to->at &&
            !trial_has_step(&trial, i) && meets_harm(&clearing->subject, finding, to))
            return false;
    }
    return !trace.is_unsafe;
}

/* Keeps the first site, and those without which the fault stays. */
static void drop_spare_sites(Clearing *clearing, const Finding *finding) {
    for (uint32_t i = clearing->count; --i;) {
        Site left_out = clearing->sites[i];
        clearing->sites[i] = clearing->sites[--clearing->count];
        if (!ends_fault(clearing, finding))
            clearing->sites[clearing->count++] = left_out;
    }
}

/* NULL mends a stale use only where that is a release, or a call that may set an error there. */
static bool wants_nothing(const Subject *subject, Position use) {
    const Function *function = subject->function;
    EACH_ITEM(item, function) {
        if (item->at != use || !item_is_call(item))
            continue;
        if (subject_is_released_by(subject, item))
            return true;
        for (uint32_t i = 0; subject_is_error(subject) && i < item->statement->arguments.count; i++)
            if (subject_tie(subject, function_address(function,
                                                      call_argument(function->unit, item->statement,
                                                                    i))) == TIE_SELF)
                return true;
    }
    return false;
}

/* The release must name the place: through another variable it may be of another object. */
void draft_clearing(const Function *function, const Finding *finding, GPtrArray *drafts) {
    const Syntax *release = syntax_at(&function->syntax, position_in(function, finding->origin));
    Clearing clearing = {0};
    Subject *subject = &clearing.subject;
    if (!release || !subject_find(subject, function, finding->object, release->first->at) ||
        (subject->type->kind != TYPE_POINTER && !subject_is_descriptor(subject)) ||
        !tokens_mention(release->first, release->last, subject->root_name) ||
        subject_is_hidden(subject, UINT64_MAX) || subject_is_reopened_by_callee(subject) ||
        (finding->remedy.kind == REMEDY_RELEASE_LATER &&
         !wants_nothing(subject, position_in(function, finding->where))))
        return;
    const Statement *call = function_first(function, release, STATEMENT_CALL);
    if (call && released_argument(function, call) >= 0)
        subject->releaser = call_identity(function, call);
    add_sites(&clearing, release);
    if (!clearing.count)
        return;
    EACH_ITEM(item, function) {
        const Syntax *other = syntax_at(&function->syntax, item->at);
        if (other && other != release && subject_is_released_by(subject, item))
            add_sites(&clearing, other);
    }
    if (!ends_fault(&clearing, finding))
        return;
    drop_spare_sites(&clearing, finding);
    subject->spelling = written_place(subject, release);
    Draft *draft = draft_new(function);
    for (uint32_t i = 0; i < clearing.count; i++)
        draft_add(draft, function, clearing.sites[i], TURN_STATEMENT, NULL,
                  subject_clearing(subject));
    draft->title = g_strdup_printf("set `%s` to %s after its release", subject->spelling,
                                   subject_nothing(subject));
    g_ptr_array_add(drafts, draft);
}
