/* Releases a result that no variable keeps: `make();`, or the object in `show(make());`. */
#include "fix/drafts.h"
#include "fix/premises.h"
#include "fix/releasers.h"

static bool is_place(Operand operand, PlaceId place) {
    return operand.kind == OPERAND_PLACE && operand.place.index == place.index;
}

/* Does the statement always make the object, and then only show it to one call? */
static bool is_only_shown(const Function *function, const Syntax *statement, const Item *making) {
    PlaceId made = making->statement->target;
    uint32_t uses = 0;
    EACH_ITEM(item, function) {
        if (!syntax_holds(statement, item->at))
            continue;
        const Statement *user = item->statement;
        if (item_is_return(item) && statement->kind == SYNTAX_RETURN)
            continue;
        if (!user || is_place(user->a, made) || is_place(user->b, made))
            return false;
        for (uint32_t i = 0; i < user->arguments.count; i++) {
            if (!is_place(call_argument(function->unit, user, i), made))
                continue;
            bool may_lend =
                user->target.index && call_result(function, user).role != RESULT_OWNED &&
                unit_type(function->unit, unit_place(function->unit, user->target)->type)->kind >=
                    TYPE_POINTER;
            if (!item_is_call(item) || may_lend || item->at == making->at ||
                !only_looks(call_role(function, user, i, RANGE_ANY)))
                return false;
            uses++;
        }
    }
    return uses == 1;
}

/* The only call there. It may come of a macro that gives a function another name. */
static const Item *call_at(const Function *function, Position at) {
    const Item *found = NULL;
    EACH_ITEM(item, function) {
        if (!item_is_call(item) || item->at != at)
            continue;
        if (found)
            return NULL;
        found = item;
    }
    return found;
}

/* Of a variable for what the call makes; or NULL. */
static const char *declaration_for(const Function *function, const Statement *call,
                                   const Type *target, const char *name) {
    const char *words = target->is_const ? NULL : written_type(function, target);
    if (words || target->is_const)
        return words ? pool_format(function->pool, "%s *%s;", words, name) : NULL;
    const Function *maker = function_of(function->workshop, function_callee(function, call));
    if (maker && maker->syntax.body)
        return declaration_of_result(maker, name);
    /* By GLib's convention, which many follow, `struct _Name` is `Name`. */
    const char *tag = unit_string(function->unit, target->name);
    return tag[0] == '_' && g_ascii_isupper(tag[1])
               ? pool_format(function->pool, "%s *%s;", tag + 1, name)
               : NULL;
}

static bool find_releaser(Releaser *releaser, const Function *function, const Item *making,
                          const char *spelling) {
    Subject subject = {function,
                       spelling,
                       spelling,
                       .type_unit = function->unit,
                       .type = call_result_type(function, making->statement),
                       .ties = POOL_NEW(function->pool, uint8_t, function->body->places.count),
                       .origin = making->at};
    g_autoptr(GArray) releasers = releasers_of(&subject, &(Remedy){0});
    if (releasers->len)
        *releaser = g_array_index(releasers, Releaser, 0);
    return releasers->len;
}

/* A release after a declaration must not come before another, which C89 forbids. */
static bool can_take_apart(const Function *function, const Syntax *statement) {
    if (!can_add_at(statement) ||
        tokens_argument_end(statement->first, statement->last) != statement->last)
        return false;
    if (is_declaration(function, statement))
        return !syntax_is_unbraced(statement) && !is_declaration(function, statement->next) &&
               site_after(function, statement).step_count;
    return statement->kind == SYNTAX_RETURN || function_is_plain(function, statement);
}

void draft_unnamed(const Function *function, const Finding *finding, GPtrArray *drafts) {
    Pool *pool = function->pool;
    const Unit *unit = function->unit;
    const Item *making = call_at(function, position_in(function, finding->origin));
    const Syntax *statement = making ? syntax_at(&function->syntax, making->at) : NULL;
    const Token *name = statement ? syntax_token_at(statement, making->at) : NULL;
    if (!name || !token_is(name + 1, "(") || !can_take_apart(function, statement) ||
        function_keeps_result(function, making->statement) ||
        call_result(function, making->statement).role != RESULT_OWNED)
        return;
    const Token *close = name[1].partner;
    const Type *type = call_result_type(function, making->statement);
    if (type->kind != TYPE_POINTER)
        return;
    const Type *target = unit_type(unit, type->target);
    bool is_alone = name == statement->first && close + 1 == statement->last;
    const char *call = tokens_text(pool, name, close);
    g_autoptr(Draft) draft = draft_new(function);
    Releaser releaser;
    if (is_alone && find_releaser(&releaser, function, making, call) && releaser.accepts_null) {
        draft_replace(draft, function, name, close, releaser.call);
        draft->title = g_strdup_printf("call `%s`", releaser.call);
        g_ptr_array_add(drafts, g_steal_pointer(&draft));
        return;
    }
    const char *variable = unused_name(function, type_is_record(target) ? "object" : "text");
    const char *declaration = declaration_for(function, making->statement, target, variable);
    if (!declaration || !(is_alone || is_only_shown(function, statement, making)) ||
        !find_releaser(&releaser, function, making, variable))
        return;
    const char *assignment = pool_format(pool, "%s = %s", variable, call);
    Site before = {.statement = statement};
    if (is_declaration(function, statement)) {
        draft_add(draft, function, before, TURN_STATEMENT, NULL,
                  pool_format(pool, "%.*s = %s;", (int)strlen(declaration) - 1, declaration, call));
    } else {
        draft_declare(draft, function, statement, declaration);
        if (!is_alone)
            draft_add(draft, function, before, TURN_STATEMENT, NULL,
                      pool_format(pool, "%s;", assignment));
    }
    const char *guard = releaser.accepts_null ? NULL : null_test(function, variable, false);
    const char *release = pool_format(pool, "%s;", releaser.call);
    if (statement->kind != SYNTAX_RETURN) {
        draft_replace(draft, function, name, close, is_alone ? assignment : variable);
        draft_add(draft, function, (Site){.statement = statement, .is_after = true}, TURN_STATEMENT,
                  guard, release);
    } else if (!release_after_value(draft, function, statement,
                                    &(Substitution){name, close, variable}, guard, release)) {
        return;
    }
    draft->title = g_strdup_printf("keep the result, and call `%s` after use", releaser.call);
    g_ptr_array_add(drafts, g_steal_pointer(&draft));
}
