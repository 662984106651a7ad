/* Adds the missing release of a leak.
 *
 * It goes right before the loss when every path that comes there holds the object or nothing.
 * Where paths have met that released it or handed it on, it goes back along those that did not.
 * Failing that, the variable is made to tell which path was taken: see marks.h.
 */
#include "fix/drafts.h"
#include "fix/hazards.h"
#include "fix/marks.h"
#include "fix/parts.h"
#include "fix/premises.h"
#include "fix/releasers.h"

enum { MOST_DRAFTS = 4, MOST_EARLY_SITES = 3, MOST_TRIALS = 40, MOST_EXITS = 200 };

typedef struct {
    Subject subject;
    const Function *function;
    const Releaser *releaser;
    Seen example;  /* where the function itself calls the releaser */
    GArray *sites; /* those that were chosen */
    Draft *draft;
    Position loss;     /* the one in hand */
    const char *label; /* of the clean-up that an exit jumps to */
    const char *flag;  /* the variable that guards each release, or NULL */
    bool adds_call;
    bool takes_apart; /* the releaser is shallow, so what the fields hold is released first */
    uint32_t part_count;
    bool is_one_of_two; /* a descriptor of a pair; the other may be the one that is lost */
} Plan;

/* The other variables in a copied call must mean what they do there, as `n` in `free_all(n, v)`. */
static bool has_arguments(const Plan *plan, Site site) {
    const Function *function = plan->function;
    const Item *example = &function->items[plan->releaser->example];
    for (uint32_t i = 0; plan->releaser->example && i < example->statement->arguments.count; i++) {
        PlaceId place = argument_place(function, example->statement, i);
        if (!place.index || subject_tie(&plan->subject, place) == TIE_SELF)
            continue;
        Subject other;
        if (!subject_find(&other, function, function_spelling(function, place),
                          site.statement->first->at) ||
            other.root.index != function_local(function, other.root_name, example->at).index)
            return false;
        g_auto(Trace) trace = trace_subject(&other, NULL);
        uint32_t holds = trace_at(&trace, site).holds;
        if (!holds || holds & (HOLDS_NO_VALUE | HOLDS(RELEASED)) ||
            subject_is_set_between(&other, site.statement->first->at, example->at))
            return false;
    }
    return true;
}

static Trial trial_of(const Plan *plan) {
    return (Trial){.sites = (const Site *)plan->sites->data, .site_count = plan->sites->len};
}

static bool take_site(Plan *plan, const Trace *trace, Site site) {
    const Subject *subject = &plan->subject;
    Seen seen = trace_at(trace, site);
    if (!(seen.holds & HOLDS_OBJECT) || seen.holds & ~(HOLDS_OBJECT | HOLDS(EMPTY)) ||
        !can_add_at(site.statement) || !(subject->is_shallow || seen_is_like(seen, plan->example)))
        return false;
    Position at = site.statement->first->at;
    bool is_last = site.statement->kind == SYNTAX_RETURN ||
                   (!site.statement->child && syntax_holds(site.statement, plan->loss));
    if (function_local(plan->function, subject->root_name, at).index != subject->root.index ||
        (is_last ? subject_is_hidden_before(subject, site.statement)
                 : subject_is_hidden(subject, at)) ||
        !has_arguments(plan, site) || subject_is_asserted_empty(subject, at) ||
        subject_may_be_half_open(subject, at) || subject_is_spared(subject, at) ||
        (strstr(plan->releaser->call, "Py") && lacks_interpreter_lock(site)))
        return false;
    g_array_append_val(plan->sites, site);
    Trial trial = trial_of(plan);
    if (trial_is_safe(subject, &trial))
        return true;
    g_array_set_size(plan->sites, plan->sites->len - 1);
    return false;
}

static const char *test_of_presence(const Plan *plan, Seen seen) {
    const Subject *subject = &plan->subject;
    /* The example shows that no test is needed, but for an output it may follow another outcome. */
    bool is_shown =
        plan->example.may_fail && (subject_is_descriptor(subject) ||
                                   !subject->function->flow.is_addressed[subject->root.index]);
    bool may_be_empty = seen.holds & HOLDS(EMPTY) || (seen.may_fail && !is_shown);
    bool needs_test =
        may_be_empty && !plan->releaser->accepts_null && !type_is_record(subject->type);
    return needs_test ? presence_test(subject) : NULL;
}

static const char *guard_for(const Plan *plan, Seen seen) {
    return both_tests(plan->function, plan->flag, test_of_presence(plan, seen));
}

static const char *code_of(const Plan *plan) {
    return pool_format(plan->function->pool, "%s;", plan->releaser->call);
}

/* `condition` may be NULL. */
static void write_release(Plan *plan, const Trace *trace, Site site, const char *condition) {
    const Function *function = plan->function;
    Seen seen = trace_at(trace, site);
    if (plan->takes_apart && !site.is_else) {
        const char *test =
            seen.holds & HOLDS(EMPTY) || seen.may_fail ? presence_test(&plan->subject) : NULL;
        plan->part_count +=
            release_parts(plan->draft, &plan->subject, site,
                          both_tests(function, condition, both_tests(function, plan->flag, test)));
    }
    draft_add(plan->draft, function, site, TURN_STATEMENT,
              both_tests(function, condition, guard_for(plan, seen)), code_of(plan));
    plan->adds_call = true;
}

/* A call that is to refill the place may fail, and leave it as it is. */
static void clear_for_call(Plan *plan, Site site, Position loss) {
    const Function *function = plan->function;
    EACH_ITEM(item, function) {
        const Entity *callee = item->at == loss && item_is_call(item)
                                   ? function_callee(function, item->statement)
                                   : NULL;
        for (uint32_t i = 0; callee && i < item->statement->arguments.count; i++) {
            Operand argument = call_argument(function->unit, item->statement, i);
            if (subject_tie(&plan->subject, function_address(function, argument)) == TIE_SELF &&
                !type_is_record(plan->subject.type))
                draft_add(plan->draft, function, site, TURN_STATEMENT, NULL,
                          subject_clearing(&plan->subject));
        }
    }
}

static bool release_before_macro(Plan *plan, const Trace *trace, const Syntax *statement) {
    const char *condition = NULL;
    Site site = site_in_macro(plan->function, statement, &condition);
    if (!take_site(plan, trace, site))
        return false;
    write_release(plan, trace, site, condition);
    return true;
}

/* A release may change `errno`. */
static bool is_best_last(const Syntax *statement) {
    return tokens_spell(statement->first, statement->first + 1, "errno=") ||
           drops_interpreter_lock(statement);
}

static bool release_at(Plan *plan, const Trace *trace, Position loss, bool may_jump) {
    const Function *function = plan->function;
    const Syntax *statement = syntax_at(&function->syntax, loss);
    bool is_return = statement->kind == SYNTAX_RETURN;
    const char *label =
        is_return && may_jump ? jump_to_cleanup(plan->draft, &plan->subject, statement) : NULL;
    if (label) {
        plan->label = label;
        return true;
    }
    Site site = site_before(function, statement);
    const Syntax *above = syntax_is_unbraced(statement) ? NULL : statement->previous;
    if (is_return && above && is_best_last(above) &&
        take_site(plan, trace, site_before(function, above))) {
        write_release(plan, trace, site_before(function, above), NULL);
        return true;
    }
    if (statement->kind != SYNTAX_LOOP &&
        !(is_return && tokens_mention(statement->first, statement->last, "errno")) &&
        take_site(plan, trace, site)) {
        write_release(plan, trace, site, NULL);
        clear_for_call(plan, site, loss);
        return true;
    }
    if (!is_return)
        return release_before_macro(plan, trace, statement);
    if (!take_site(plan, trace, site = site_leaving(function, statement)))
        return false;
    plan->adds_call = true;
    return release_after_value(plan->draft, function, statement, NULL,
                               guard_for(plan, trace_at(trace, site)), code_of(plan));
}

static bool is_chosen(const Plan *plan, uint32_t step) {
    Trial trial = trial_of(plan);
    return trial_has_step(&trial, step);
}

/* Of those that share a step, the later one is the plainer. */
static GArray *all_sites(const Function *function) {
    GArray *sites = g_array_new(false, false, sizeof(Site));
    for (guint i = 1; i < function->syntax.all->len; i++) {
        const Syntax *statement = function->syntax.all->pdata[i];
        bool is_body = statement->kind == SYNTAX_SIMPLE && syntax_is_unbraced(statement);
        const Site three[] = {
            is_guarded_release(function, statement) ? (Site){0} : site_else(function, statement),
            site_before(function, statement),
            is_body ? site_after(function, statement) : (Site){0}};
        g_array_append_vals(sites, three, G_N_ELEMENTS(three));
    }
    return sites;
}

/* Goes back from the loss along the steps that carry the object, as far as the first safe sites. */
static bool release_earlier(Plan *plan, const Trace *trace, Position loss) {
    const Function *function = plan->function;
    g_autoptr(GArray) all = all_sites(function);
    Site *sites = (Site *)all->data;
    g_autofree bool *is_reached = g_new0(bool, function->item_count);
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < function->item_count; i++)
        if ((is_reached[i] = function->items[i].at == loss))
            g_array_append_val(items, i);
    int found = 0, trials = 0;
    for (guint next = 0; next < items->len; next++) {
        for (uint32_t step = 0; step < function->step_count; step++) {
            uint32_t from = function->steps[step].from;
            if (function->steps[step].to != g_array_index(items, uint32_t, next) ||
                !(trace->seen[step].holds & HOLDS_OBJECT))
                continue;
            for (guint i = all->len; i-- && !is_chosen(plan, step);) {
                if (!site_has_step(sites[i], step))
                    continue;
                if (++trials > MOST_TRIALS)
                    return false;
                if (take_site(plan, trace, sites[i])) {
                    write_release(plan, trace, sites[i], NULL);
                    found++;
                }
                sites[i].step_count = 0;
            }
            if (!is_chosen(plan, step) && !is_reached[from]) {
                is_reached[from] = true;
                g_array_append_val(items, from);
            }
        }
    }
    plan->draft->is_early = true;
    return found && found <= MOST_EARLY_SITES;
}

/* A variable that a loop declares and reads unset has, in practice, its value from the last turn.
 */
static bool may_rely_on_last_turn(const Subject *subject, const Syntax *declaration) {
    const Syntax *loop = declaration;
    while (loop && loop->kind != SYNTAX_LOOP)
        loop = loop->parent;
    g_auto(Trace) trace = loop ? trace_subject(subject, NULL) : (Trace){0};
    return trace.reads_unset;
}

/* Gives `char *p;` its initialiser. */
static bool initialise(Plan *plan) {
    const Function *function = plan->function;
    Subject *subject = &plan->subject;
    if (subject->root.index <= function->body->parameter_count || type_is_record(subject->type) ||
        !g_str_equal(subject->spelling, subject->root_name))
        return false;
    Span span = body_local(function->unit, function->body, subject->root)->span;
    Position at = span_position(span);
    const Syntax *declaration = syntax_at(&function->syntax, at);
    const Token *name = declaration && !span.in_macro ? syntax_token_at(declaration, at) : NULL;
    if (!name || name->arm || !(token_is(name + 1, ";") || token_is(name + 1, ",")) ||
        may_rely_on_last_turn(subject, declaration))
        return false;
    draft_append(plan->draft, function, name,
                 pool_format(function->pool, " = %s", subject_nothing(subject)));
    return subject->is_initialised = true;
}

typedef enum { MARK_NONE, MARK_MOVES, MARK_ORIGIN } Mark;

/* The exits that are mended. */
typedef enum { EXITS_LISTED, EXITS_ALIKE, EXITS_ALL } Exits;

typedef struct {
    bool may_jump, may_go_back, initialises;
    Exits exits;
    Mark mark;
} Way;

static bool mend_exit(Plan *plan, Position loss, Way way) {
    Trial trial = trial_of(plan);
    g_auto(Trace) trace = trace_subject(&plan->subject, &trial);
    if (trace.is_unsafe || !syntax_at(&plan->function->syntax, loss) ||
        subject_is_left_to_callback(&plan->subject, loss))
        return false;
    uint32_t holds = trace_reaching(&trace, plan->function, loss).holds;
    if ((holds & HOLDS(PATCHED) || plan->is_one_of_two) && !(holds & HOLDS_OBJECT))
        return true;
    plan->loss = loss;
    return release_at(plan, &trace, loss, way.may_jump) ||
           (way.may_go_back && release_earlier(plan, &trace, loss));
}

static bool ends_variable(const Subject *subject, const Item *item) {
    return item_is_return(item) ||
           (item->statement && item->statement->kind == STATEMENT_DEAD &&
            unit_place(subject->function->unit, item->statement->target)->local.index ==
                subject->root.index);
}

/* Does it return the same constant as a listed exit above it? It then stands for the same outcome.
 */
static bool is_like_listed(const Function *function, const Finding *finding, Position at) {
    const Syntax *exit = syntax_at(&function->syntax, at);
    if (!exit || exit->kind != SYNTAX_RETURN || !returns_constant(function, exit))
        return false;
    const char *text = tokens_text(function->pool, exit->first, exit->last);
    for (uint32_t i = 0; i < finding_exit_count(finding); i++) {
        const Syntax *listed =
            syntax_at(&function->syntax, position_in(function, finding_exit_at(finding, i)->where));
        if (listed->last < exit->first && tokens_spell(listed->first, listed->last, text))
            return true;
    }
    return false;
}

/* A finding need not list each exit: others may show once these are mended. False when there is no
 * other, or one cannot be mended. */
static bool mend_further_exits(Plan *plan, const Finding *finding, Way way) {
    const Function *function = plan->function;
    Trial trial = trial_of(plan);
    g_auto(Trace) trace = trace_subject(&plan->subject, &trial);
    uint32_t count = 0;
    Position last = 0;
    EACH_ITEM(item, function) {
        if (!ends_variable(&plan->subject, item) || item->at == last ||
            lists_exit(function, finding, item->at))
            continue;
        uint32_t holds = trace_before(&trace, function, item - function->items).holds;
        if (way.exits == EXITS_ALL ? !(holds & HOLDS(OWNED))
                                   : (holds & ~HOLDS(EMPTY)) != HOLDS(OWNED) ||
                                         !is_like_listed(function, finding, item->at))
            continue;
        if (++count > MOST_EXITS || !mend_exit(plan, last = item->at, way))
            return false;
    }
    return count;
}

static bool mend_exits(Plan *plan, const Finding *finding, Way way) {
    plan->subject.is_cleared = !way.may_go_back;
    if ((way.initialises && !initialise(plan)) ||
        (way.mark == MARK_MOVES && !mark_moves(plan->draft, &plan->subject, finding)) ||
        (way.mark == MARK_ORIGIN &&
         !(plan->flag = mark_origin(plan->draft, &plan->subject, finding))))
        return false;
    for (uint32_t i = 0; i < finding_exit_count(finding); i++)
        if (!mend_exit(plan, position_in(plan->function, finding_exit_at(finding, i)->where), way))
            return false;
    return way.exits == EXITS_LISTED || mend_further_exits(plan, finding, way);
}

static char *title_of(const Plan *plan, const Finding *finding) {
    if (!plan->adds_call)
        return g_strdup_printf("jump to `%s`, which releases it", plan->label);
    const Syntax *statement =
        syntax_at(&plan->function->syntax, position_in(plan->function, finding->where));
    const char *when = plan->draft->is_early                           ? "after its last use"
                       : finding->remedy.kind == REMEDY_RELEASE_BEFORE ? "first"
                       : statement->kind == SYNTAX_RETURN || statement->kind == SYNTAX_SIMPLE ||
                               !statement->parent->parent
                           ? "before returning"
                           : "before leaving its scope";
    const char *mark = plan->flag                 ? ", if this function made it"
                       : plan->subject.move_count ? ", and clear the variable where it is given up"
                                                  : "";
    return g_strdup_printf("%scall `%s` %s%s", plan->part_count ? "release its fields, and " : "",
                           plan->releaser->call, when, mark);
}

static Draft *try_way(Plan plan, const Finding *finding, Way way) {
    g_autoptr(GArray) sites = plan.sites = g_array_new(false, false, sizeof(Site));
    g_autoptr(Draft) draft = plan.draft = draft_new(plan.function);
    if (!mend_exits(&plan, finding, way))
        return NULL;
    draft->title = title_of(&plan, finding);
    return g_steal_pointer(&draft);
}

static bool make_plan(Plan *plan, const Finding *finding, const Releaser *releaser, bool is_sure) {
    const Function *function = plan->function;
    Subject *subject = &plan->subject;
    if (!subject_of_leak(subject, function, finding, releaser->subject) ||
        is_commented_out(function, releaser->call) ||
        (releaser->is_shallow && has_owning_elements(subject)))
        return false;
    plan->releaser = releaser;
    subject_set_releaser(subject, releaser);
    subject->origin_is_sure = is_sure;
    subject_trust_calls(subject, finding);
    g_auto(Trace) trace = trace_subject(subject, NULL);
    plan->example = releaser->example ? trace_before(&trace, function, releaser->example)
                                      : (Seen){.written = ALL_WRITTEN};
    return true;
}

static gboolean has_title(const void *draft, const void *title) {
    return g_str_equal(((const Draft *)draft)->title, title);
}

/* An object may go by the name of the variable that it came from. */
static const char *overwritten_field(const Function *function, const Finding *finding) {
    Position where = position_in(function, finding->where);
    EACH_ITEM(item, function)
        if (finding->remedy.kind == REMEDY_RELEASE_BEFORE && item->at == where && item->statement &&
            item->statement->target.index &&
            place_member(function->entity->module, item->statement->target))
            return function_spelling(function, item->statement->target);
    return NULL;
}

/* The two descriptors that `pipe` and its like leave in an array are one finding. */
static void draft_pair(const Subject *pair, const Finding *finding, GPtrArray *drafts) {
    const Function *function = pair->function;
    g_autoptr(Draft) draft = draft_new(function);
    for (int i = 0; i < 2; i++) {
        Subject end;
        if (!subject_of_leak(&end, function, finding,
                             pool_format(function->pool, "%s[%d]", pair->spelling, i)))
            return;
        g_autoptr(GArray) releasers = releasers_of(&end, &(Remedy){0});
        g_autoptr(GArray) sites = g_array_new(false, false, sizeof(Site));
        Plan plan = {.function = function, .sites = sites, .draft = draft, .is_one_of_two = true};
        if (!releasers->len || !make_plan(&plan, finding, (Releaser *)releasers->data, true) ||
            !mend_exits(&plan, finding, (Way){0}))
            return;
    }
    draft->title = g_strdup_printf("close what is still open of `%s`", pair->spelling);
    if (draft->changes->len)
        g_ptr_array_add(drafts, g_steal_pointer(&draft));
}

/* Returns the first draft that one of the ways gives, which is added unless it is there. */
static const Draft *add_first(GPtrArray *drafts, Plan plan, const Finding *finding, const Way *ways,
                              size_t count) {
    Draft *draft = NULL;
    for (size_t i = 0; !draft && i < count; i++) {
        Way way = ways[i];
        way.may_jump &= !drafts->len;
        draft = try_way(plan, finding, way);
    }
    guint index;
    if (draft && g_ptr_array_find_with_equal_func(drafts, draft->title, has_title, &index)) {
        draft_free(draft);
        return drafts->pdata[index];
    }
    if (draft)
        g_ptr_array_add(drafts, draft);
    return draft;
}

/* Exits like the listed ones are best mended with them; any others only if the check asks for it.
 */
static void add_wider(GPtrArray *drafts, Plan plan, const Finding *finding, const Draft *plain) {
    /* Where an output is not listed, the call that was to set it has mostly failed. */
    bool may_widen = !plain->is_early && !has_answered_exit(plan.function) &&
                     !plan.function->flow.is_addressed[plan.subject.root.index];
    Way way = {.may_jump = plain == drafts->pdata[0], .exits = EXITS_ALIKE};
    Draft *alike = may_widen ? try_way(plan, finding, way) : NULL;
    guint index = 0;
    g_ptr_array_find(drafts, plain, &index);
    if (alike)
        g_ptr_array_insert(drafts, (int)index, alike);
    Draft *all = try_way(plan, finding, (Way){.exits = EXITS_ALL});
    if (all)
        g_ptr_array_add(drafts, all);
}

static void draft_by_name(const Function *function, const Finding *finding, const char *name,
                          GPtrArray *drafts) {
    Subject object;
    if (!subject_of_leak(&object, function, finding, name))
        return;
    if (object.type->kind == TYPE_ARRAY) {
        if (unit_type(object.type_unit, object.type->target)->kind == TYPE_INTEGER)
            draft_pair(&object, finding, drafts);
        return;
    }
    g_autoptr(GArray) releasers = releasers_of(&object, &finding->remedy);
    bool is_sure = false;
    for (guint i = 0; i < releasers->len; i++)
        is_sure |= g_array_index(releasers, Releaser, i).is_proven;
    /* What is overwritten in a loop is best released where each turn has done with it. */
    bool is_exit = finding->remedy.kind == REMEDY_RELEASE_AT_EXIT;
    const Way ways[] = {{.may_jump = true},
                        {.may_jump = true, .may_go_back = !is_exit, .initialises = is_exit},
                        {.may_jump = true, .may_go_back = is_exit, .initialises = !is_exit},
                        {.may_jump = true, .may_go_back = true, .initialises = true}};
    const Way marked[] = {
        {.mark = MARK_MOVES}, {.initialises = true, .mark = MARK_MOVES}, {.mark = MARK_ORIGIN}};
    for (guint i = 0; i < releasers->len && drafts->len < MOST_DRAFTS; i++) {
        Plan plan = {.function = function};
        if (!make_plan(&plan, finding, &g_array_index(releasers, Releaser, i), is_sure))
            continue;
        plan.takes_apart = plan.subject.is_shallow && plan.subject.type->kind == TYPE_POINTER;
        const Draft *plain = add_first(drafts, plan, finding, ways, G_N_ELEMENTS(ways));
        /* Going back may have covered only some of the paths. */
        if (!i && (!plain || plain->is_early))
            add_first(drafts, plan, finding, marked, G_N_ELEMENTS(marked));
        if (plain && is_exit && !plan.subject.is_indirect)
            add_wider(drafts, plan, finding, plain);
    }
}

/* For `key.data`, where `key` is a record that the function declares; else NULL. */
static const char *enclosing_variable(const Function *function, const Finding *finding) {
    const char *name =
        pool_format(function->pool, "%.*s", (int)strcspn(finding->object, ".["), finding->object);
    LocalId id = function_local(function, name, position_in(function, finding->where));
    TypeId type = body_local(function->unit, function->body, id)->type;
    return id.index > function->body->parameter_count && !g_str_equal(name, finding->object) &&
                   type_is_record(unit_type(function->unit, type))
               ? name
               : NULL;
}

/* The one place of the function's own to which the variable is copied; or NULL. */
static const char *next_holder(const Function *function, const char *variable) {
    const char *found = NULL;
    EACH_ITEM(item, function) {
        const Statement *copy = item->statement;
        if (!copy || copy->kind != STATEMENT_COPY || copy->a.kind != OPERAND_PLACE ||
            g_strcmp0(function_spelling(function, copy->a.place), variable) ||
            copy->span.in_macro || !place_variable(function->unit, copy->target))
            continue;
        const char *name = function_spelling(function, copy->target);
        if (name && found && !g_str_equal(name, found))
            return NULL;
        found = name ?: found;
    }
    return found;
}

void draft_releases(const Function *function, const Finding *finding, GPtrArray *drafts) {
    const char *name = overwritten_field(function, finding) ?: finding->object;
    /* Each exit takes a trace of the whole function. */
    if (!name || finding_exit_count(finding) > MOST_EXITS)
        return;
    draft_by_name(function, finding, name, drafts);
    if (finding->remedy.kind != REMEDY_RELEASE_AT_EXIT)
        return;
    const char *const others[] = {enclosing_variable(function, finding),
                                  next_holder(function, name)};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(GPtrArray) more = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
        draft_by_name(function, finding, others[i], more);
        g_ptr_array_extend_and_steal(drafts, g_steal_pointer(&more));
    }
}
