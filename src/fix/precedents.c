/* Follows one variable from each call, with no trace: a trace asks these questions itself. */
#include "fix/precedents.h"

#include "fix/keeping.h"
#include "fix/makers.h"

enum { MOST_CALLS = 64 };

static bool calls(const Entity *caller, const void *callee) {
    const Unit *unit = caller->module->unit;
    Rows rows = body_statements(unit, caller->body);
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++)
        if (unit->statements[i].kind == STATEMENT_CALL &&
            module_call_identity(caller->module, &unit->statements[i]) == callee)
            return true;
    return false;
}

const GArray *calls_of(Workshop *workshop, const void *identity) {
    GArray *sites = g_hash_table_lookup(workshop->calls, identity);
    if (sites)
        return sites;
    sites = g_array_new(false, false, sizeof(CallSite));
    g_hash_table_insert(workshop->calls, (void *)identity, sites);
    for (uint32_t i = 0; identity && i < workshop->program->entity_count; i++) {
        const Entity *user = workshop->program->entities[i];
        const Function *caller =
            user->body && calls(user, identity) ? function_of(workshop, user) : NULL;
        for (uint32_t j = 0; caller && j < caller->item_count; j++)
            if (item_is_call(&caller->items[j]) &&
                call_identity(caller, caller->items[j].statement) == identity)
                g_array_append_val(sites, ((CallSite){caller, &caller->items[j]}));
    }
    return sites;
}

bool follows_on_success(const Function *function, const Statement *call, Position at) {
    Position start = span_position(call->span);
    const Syntax *statement = syntax_at(&function->syntax, at);
    if (statement && statement->parent && syntax_is_unbraced(statement))
        statement = statement->parent;
    for (statement = statement ? statement->previous : NULL; statement;
         statement = statement->previous) {
        if (syntax_holds(statement, start))
            return !is_named_like_keeper(call_name(function, call));
        if (statement->kind == SYNTAX_RETURN || statement->kind == SYNTAX_JUMP)
            break;
    }
    return false;
}

typedef enum {
    USE_NONE,
    USE_RELEASE,
    USE_HAND_OVER, /* it is stored, returned, counted or passed to what may keep it */
    USE_REFILL,
} Use;

static Use use_in_call(const Function *function, const Statement *call, PlaceId variable) {
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        if (argument_place(function, call, i).index != variable.index)
            continue;
        if (released_argument(function, call) == (int)i)
            return USE_RELEASE;
        if (function_address(function, call_argument(function->unit, call, i)).index)
            return USE_REFILL;
        if (call_role(function, call, i, RANGE_ANY) > PARAMETER_WRITTEN ||
            has_name_word(call_name(function, call), "ref incref addref retain hold remove unlink"))
            return USE_HAND_OVER;
    }
    return USE_NONE;
}

static Use use_at(const Function *function, const Item *item, PlaceId variable) {
    const Statement *statement = item->statement;
    if (!statement)
        return USE_NONE;
    if (statement->target.index == variable.index)
        return USE_REFILL;
    if (statement->kind == STATEMENT_CALL)
        return use_in_call(function, statement, variable);
    return statement->kind == STATEMENT_COPY && statement->a.kind == OPERAND_PLACE &&
                   statement->a.place.index == variable.index && !statement->span.in_macro
               ? USE_HAND_OVER
               : USE_NONE;
}

/* With `if (is_copy) free(p);` the caller knows that it does not always own the object. */
static bool has_own_condition(const Function *function, const Item *release, PlaceId variable) {
    const Syntax *body = syntax_at(&function->syntax, release->at);
    if (!body || !body->parent)
        return true;
    if (!syntax_is_unbraced(body) && !body->previous && body->next->kind == SYNTAX_CLOSE)
        body = body->parent;
    const Syntax *choice = body->parent;
    if (!choice || choice->kind != SYNTAX_IF)
        return false;
    for (const Token *token = choice->first + 1; token < choice->child->first; token++)
        if (token_is_word(token) && !token_is(token, "NULL") &&
            !token_is(token, function_spelling(function, variable)))
            return true;
    return false;
}

typedef struct {
    bool releases, releases_on_success, hands_over;
} Fate;

static bool is_variable(const Function *function, PlaceId place) {
    return function_spelling(function, place) &&
           unit_place(function->unit, place)->kind == PLACE_LOCAL;
}

/* The first uses, on each path after a call, of what a variable then holds. */
static Fate fate_after(CallSite site, const Item *start, PlaceId variable) {
    const Function *caller = site.caller;
    g_autofree bool *stops = g_new0(bool, caller->item_count);
    for (uint32_t i = 0; i < caller->item_count; i++)
        stops[i] = use_at(caller, &caller->items[i], variable);
    g_autofree bool *is_reached = function_reach(caller, start, stops);
    Fate fate = {0};
    for (uint32_t i = 0; i < caller->item_count; i++) {
        const Item *item = &caller->items[i];
        Use use = is_reached[i] && stops[i] ? use_at(caller, item, variable) : USE_NONE;
        fate.hands_over |= use == USE_HAND_OVER;
        if (use == USE_RELEASE && !has_own_condition(caller, item, variable)) {
            fate.releases = true;
            fate.releases_on_success |= follows_on_success(caller, site.item->statement, item->at);
        }
    }
    return fate;
}

static bool count_releases(Workshop *workshop, Maker maker) {
    const GArray *sites = calls_of(workshop, maker.identity);
    int votes = 0;
    for (guint i = 0; i < MIN(sites->len, MOST_CALLS); i++) {
        CallSite site = g_array_index(sites, CallSite, i);
        PlaceId made = made_place(site.caller, site.item, maker.output);
        if (!is_variable(site.caller, made))
            continue;
        bool is_copied = maker.output < 0 && made.index != site.item->statement->target.index;
        Fate fate = fate_after(site, site.item + is_copied, made);
        votes += fate.releases ? 1 : fate.hands_over ? 0 : -1;
    }
    return votes > 0;
}

static bool find_release_of_argument(Workshop *workshop, Maker callee) {
    const GArray *sites = calls_of(workshop, callee.identity);
    for (guint i = 0; i < MIN(sites->len, MOST_CALLS); i++) {
        CallSite site = g_array_index(sites, CallSite, i);
        if ((uint32_t)callee.output >= site.item->statement->arguments.count)
            continue;
        Operand passed = call_argument(site.caller->unit, site.item->statement, callee.output);
        if (passed.kind == OPERAND_PLACE && is_variable(site.caller, passed.place) &&
            fate_after(site, site.item, passed.place).releases_on_success)
            return true;
    }
    return false;
}

/* Works each answer out once. */
static bool answer(Workshop *workshop, Maker maker, bool question(Workshop *, Maker)) {
    g_autofree char *key =
        g_strdup_printf("%d %p %d", question == count_releases, maker.identity, maker.output);
    void *known;
    if (!g_hash_table_lookup_extended(workshop->precedents, key, NULL, &known)) {
        known = GINT_TO_POINTER(question(workshop, maker));
        g_hash_table_insert(workshop->precedents, g_steal_pointer(&key), known);
    }
    return known;
}

bool callers_release_made(Workshop *workshop, Maker maker) {
    return answer(workshop, maker, count_releases);
}

bool caller_releases_argument(Workshop *workshop, const void *callee, uint32_t argument) {
    return answer(workshop, (Maker){callee, .output = (int)argument}, find_release_of_argument);
}
