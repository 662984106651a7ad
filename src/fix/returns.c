/* Rewrites a `return`, so that something is released after its value has been worked out. */
#include "fix/drafts.h"
#include "fix/hazards.h"
#include "fix/releasers.h"

typedef struct {
    const Token *first, *last; /* none when `first` is past `last` */
} Value;

static Value value_of(const Syntax *exit) {
    Value value = {exit->first + 1, exit->last - 1};
    if (token_is(value.first, "(") && value.first->partner == value.last)
        return (Value){value.first + 1, value.last - 1};
    return value;
}

/* Is it an ordinary `return` that can be taken apart? */
static bool is_simple(const Syntax *exit) {
    Value value = value_of(exit);
    for (const Token *token = value.first; token <= value.last;
         token = (token->partner ?: token) + 1)
        if (token_is(token, ",") || token->follows_directive)
            return false;
    return token_is(exit->last, ";") && can_add_at(exit);
}

/* The variable that a `return` gives back, when it can take any result at this position. */
static const char *result_variable(const Function *function, const Syntax *exit, Position at) {
    Value value = value_of(exit);
    if (exit->kind != SYNTAX_RETURN || value.first != value.last || !token_is_word(value.first))
        return NULL;
    const char *name = tokens_text(function->pool, value.first, value.last);
    LocalId id = function_local(function, name, at);
    const Local *local = body_local(function->unit, function->body, id);
    const Local *result = body_local(function->unit, function->body, (LocalId){RESULT_LOCAL});
    bool fits = id.index > function->body->parameter_count &&
                id.index == function_local(function, name, exit->first->at).index &&
                local->type.index == result->type.index && !local->cleanup.index;
    return fits ? name : NULL;
}

/* Leaves `name = value;` of the statement. */
static void assign_value(Draft *draft, const Function *function, const Syntax *exit,
                         const Substitution *change, const char *name) {
    Value value = value_of(exit);
    const char *text = tokens_text(function->pool, value.first, value.last);
    if (change)
        text = pool_format(function->pool, "%.*s%s%s",
                           (int)(change->first->text - value.first->text), text, change->text,
                           text + (change->last->text + change->last->length - value.first->text));
    draft_replace(draft, function, exit->first, exit->last,
                  pool_format(function->pool, "%s = %s;", name, text));
}

char *declaration_of_result(const Function *function, const char *name) {
    static const char pattern[] =
        "(?:^|[;}/)]|\\n\\s*\\n|#[^\\n]*\\n)\\s*(?:(?:static|inline|extern)\\s+)*"
        "((?:(?:const|unsigned|signed|long|short|struct|union|enum) )*\\w+)\\s*(\\**)\\s*\\z";
    enum { LONGEST = 200 };
    const char *text = function->syntax.text.start, *end = function->syntax.name->text;
    g_autofree char *before = g_strndup(end - MIN(end - text, LONGEST), MIN(end - text, LONGEST));
    g_autoptr(GRegex) plain = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(plain, before, 0, &match))
        return NULL;
    g_autofree char *words = g_match_info_fetch(match, 1), *stars = g_match_info_fetch(match, 2);
    return pool_format(function->pool, "%s %s%s;", words, stars, name);
}

bool release_after_value(Draft *draft, const Function *function, const Syntax *exit,
                         const Substitution *change, const char *condition, const char *code) {
    if (!is_simple(exit) || function_result_type(function->entity)->kind == TYPE_VOID)
        return false;
    const char *name = NULL;
    const GPtrArray *all = function->syntax.all;
    bool is_number = function_result_type(function->entity)->kind < TYPE_POINTER;
    for (guint i = 0; is_number && !name && i < all->len; i++) {
        name = result_variable(function, all->pdata[i], exit->first->at);
        if (name &&
            (strstr(code, name) ||
             function->flow.is_addressed[function_local(function, name, exit->first->at).index]))
            name = NULL;
    }
    if (!name) {
        name = unused_name(function, "result");
        const char *declaration = declaration_of_result(function, name);
        if (!declaration)
            return false;
        draft_declare(draft, function, exit, declaration);
    }
    Site after = {.statement = exit, .is_after = true};
    assign_value(draft, function, exit, change, name);
    draft_add(draft, function, after, TURN_STATEMENT, condition, code);
    bool has_parentheses = value_of(exit).first != exit->first + 1;
    draft_add(draft, function, after, TURN_EXIT, NULL,
              pool_format(function->pool, has_parentheses ? "return (%s);" : "return %s;", name));
    return true;
}

typedef struct {
    const Subject *subject;
    const Syntax *exit;
    const Token *neighbour; /* the last jump to the label before the exit, or NULL */
    bool releases_subject;
} Jump;

/* May the clean-up release this, coming from the exit? */
static bool can_release(Jump *jump, const Item *item, int index, bool is_guarded) {
    const Function *function = jump->subject->function;
    const Statement *call = item->statement;
    PlaceId place = argument_place(function, call, index);
    Subject other = *jump->subject;
    if (subject_tie(jump->subject, place) == TIE_SELF)
        jump->releases_subject = true;
    else if (!subject_find(&other, function, function_spelling(function, place), item->at))
        return false;
    other.releaser = call_identity(function, call);
    other.destructor = function_callee(function, call);
    other.is_shallow = is_shallow_release(function, call, index);
    Site site = site_leaving(function, jump->exit);
    g_auto(Trace) trace = trace_subject(&other, NULL);
    Seen seen = trace_at(&trace, site),
         usual = trace_before(&trace, function, item - function->items);
    bool is_whole = type_is_record(other.type);
    uint32_t allowed = HOLDS(OWNED);
    if (is_guarded || accepts_null(function, call, index))
        allowed |= HOLDS(EMPTY);
    else if (seen.may_fail && !usual.may_fail && !is_whole)
        return false;
    /* What a neighbour may release, and nothing has set since, this exit may release too. */
    if (other.root.index > function->body->parameter_count && jump->neighbour &&
        (is_whole || !tokens_assign(jump->neighbour, jump->exit->last, other.root_name)))
        allowed |= usual.holds & HOLDS(FOREIGN);
    return call->arguments.count == 1 && seen.holds && !(seen.holds & ~allowed) &&
           (other.is_shallow || seen_is_like(seen, usual)) &&
           !subject_is_hidden(&other, UINT64_MAX) &&
           trial_is_safe(&other, &(Trial){.sites = &site, .site_count = 1});
}

/* A release, with or without a test of what it releases. */
static bool can_pass(Jump *jump, const Syntax *statement) {
    const Function *function = jump->subject->function;
    if (statement->kind == SYNTAX_LABEL)
        return true;
    const Syntax *body = statement->kind == SYNTAX_IF ? statement->child : statement;
    if (body != statement && body->next)
        return false;
    if (body != statement && body->kind == SYNTAX_BLOCK && body->child->next &&
        body->child->next->kind == SYNTAX_CLOSE)
        body = body->child;
    if (!function_is_plain(function, body) || body->first->arm)
        return false;
    const Item *release = NULL, *test = NULL;
    EACH_ITEM(item, function) {
        if (!syntax_holds(statement, item->at))
            continue;
        if ((item_is_call(item) && release) || (!item->statement && test))
            return false;
        release = item_is_call(item) ? item : release;
        test = item->statement ? test : item;
    }
    int index = release ? released_argument(function, release->statement) : -1;
    if (index < 0 || (release->statement->target.index && !release->statement->span.in_macro))
        return false;
    if (test &&
        (test->block->exit != EXIT_BRANCH || test->block->a.kind != OPERAND_PLACE ||
         test->block->a.place.index != argument_place(function, release->statement, index).index))
        return false;
    return can_release(jump, release, index, test);
}

bool returns_constant(const Function *function, const Syntax *exit) {
    const Statement *copy = function_first(function, exit, STATEMENT_COPY);
    return copy && copy->a.kind == OPERAND_INTEGER &&
           !function_first(function, exit, STATEMENT_CALL);
}

static bool jump_to(Draft *draft, Jump jump, const Syntax *label, const char *name) {
    const Function *function = jump.subject->function;
    const Syntax *exit = jump.exit, *end = label;
    bool is_used = false;
    for (const Token *token = function->syntax.body->first; token->length; token++) {
        if (token_is(token, "goto") && token_is(token + 1, name)) {
            is_used = true;
            jump.neighbour = token < exit->first ? token : jump.neighbour;
        }
    }
    for (; is_used && end->kind != SYNTAX_RETURN && end->kind != SYNTAX_CLOSE; end = end->next)
        if (!can_pass(&jump, end))
            return false;
    if (!jump.releases_subject || label->first->arm)
        return false;
    Value ours = value_of(exit), theirs = end->kind == SYNTAX_RETURN ? value_of(end) : ours;
    const char *code = pool_format(function->pool, "goto %s;", name);
    const char *variable = result_variable(function, end, exit->first->at);
    bool is_same =
        tokens_spell(ours.first, ours.last, tokens_text(function->pool, theirs.first, theirs.last));
    if (is_same && (ours.first > ours.last || variable ||
                    (end->kind == SYNTAX_RETURN && returns_constant(function, exit)))) {
        draft_replace(draft, function, exit->first, exit->last, code);
        return true;
    }
    if (!variable || tokens_mention(label->first, end->first, variable))
        return false;
    assign_value(draft, function, exit, NULL, variable);
    draft_add(draft, function, (Site){.statement = exit, .is_after = true}, TURN_EXIT, NULL, code);
    return true;
}

const char *jump_to_cleanup(Draft *draft, const Subject *subject, const Syntax *exit) {
    const Function *function = subject->function;
    for (const Syntax *label = function->syntax.body->child; label && is_simple(exit);
         label = label->next) {
        if (label->kind != SYNTAX_LABEL || label->first < exit->first)
            continue;
        const char *name = tokens_text(function->pool, label->first, label->first);
        if (jump_to(draft, (Jump){.subject = subject, .exit = exit}, label, name))
            return name;
    }
    return NULL;
}
