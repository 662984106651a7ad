#include "model/language.h"

#include <stddef.h>
#include <string.h>

#define PROBLEM(...) pool_format(models->pool, __VA_ARGS__)

static const char gaps[] = " \t\r,";

char *language_next_word(char **text) {
    char *word = *text + strspn(*text, gaps);
    if (!*word)
        return NULL;
    *text = word + strcspn(word, gaps);
    if (**text)
        *(*text)++ = '\0';
    return word;
}

/* Cuts a word at a mark, and returns what follows it. */
static char *cut_at(char *word, char mark) {
    char *at = strchr(word, mark);
    if (at)
        *at++ = '\0';
    return at;
}

static const char *read_family(Models *models, const char *word, const char *name,
                               uint8_t *family) {
    if (!name || !*name)
        return PROBLEM("`%s` needs a family, as in `%s:memory`", word, word);
    *family = family_number(models, name, false);
    return NULL;
}

static const char *read_argument(Models *models, const char *word, const char *text,
                                 uint8_t *argument) {
    guint64 number = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 1, UINT8_MAX, &number, NULL))
        return PROBLEM("`%s` needs the number of an argument, from 1 to %d", word, UINT8_MAX);
    *argument = number;
    return NULL;
}

typedef enum { DETAIL_NONE, DETAIL_FAMILY, DETAIL_ARGUMENT, DETAIL_DIALECT } Detail;

static const struct {
    const char *name;
    ActionKind kind;
    Detail detail;
    When when;
    bool is_deep;
} roles[] = {
    {"_", ACTION_NONE, DETAIL_NONE, WHEN_ALWAYS, false},
    {"ref", ACTION_READ, DETAIL_NONE, WHEN_ALWAYS, false},
    {"mut", ACTION_WRITE, DETAIL_NONE, WHEN_ALWAYS, false},
    {"lent", ACTION_LENT, DETAIL_NONE, WHEN_ALWAYS, false},
    {"keep", ACTION_KEEP, DETAIL_NONE, WHEN_ALWAYS, false},
    {"drop", ACTION_DROP, DETAIL_FAMILY, WHEN_ALWAYS, false},
    {"destroy", ACTION_DROP, DETAIL_FAMILY, WHEN_ALWAYS, true},
    {"own", ACTION_TAKE, DETAIL_NONE, WHEN_SUCCESS, false},
    {"steal", ACTION_TAKE, DETAIL_NONE, WHEN_ALWAYS, false},
    {"resize", ACTION_RESIZE, DETAIL_FAMILY, WHEN_SUCCESS, false},
    {"out", ACTION_OUT, DETAIL_FAMILY, WHEN_SUCCESS, false},
    {"outs", ACTION_OUT, DETAIL_FAMILY, WHEN_SUCCESS, true},
    {"fill", ACTION_OUT, DETAIL_FAMILY, WHEN_SUCCESS, false},
    {"lend", ACTION_OUT, DETAIL_FAMILY, WHEN_ALWAYS, false},
    {"error", ACTION_OUT, DETAIL_FAMILY, WHEN_FAILURE, false},
    {"pair", ACTION_PAIR, DETAIL_FAMILY, WHEN_SUCCESS, false},
    {"regrow", ACTION_REGROW, DETAIL_FAMILY, WHEN_ALWAYS, false},
    {"into", ACTION_INTO, DETAIL_ARGUMENT, WHEN_ALWAYS, false},
    {"advance", ACTION_ADVANCE, DETAIL_NONE, WHEN_ALWAYS, false},
    {"sink", ACTION_SINK, DETAIL_NONE, WHEN_ALWAYS, false},
    {"clear", ACTION_CLEAR, DETAIL_FAMILY, WHEN_ALWAYS, true},
    {"put", ACTION_PUT, DETAIL_ARGUMENT, WHEN_ALWAYS, false},
    {"scan", ACTION_SCAN, DETAIL_NONE, WHEN_ALWAYS, false},
    {"use", ACTION_OPERATE, DETAIL_NONE, WHEN_ALWAYS, false},
    {"share", ACTION_SHARE, DETAIL_NONE, WHEN_ALWAYS, false},
    {"hold", ACTION_HOLD, DETAIL_NONE, WHEN_ALWAYS, false},
    {"count", ACTION_COUNT, DETAIL_NONE, WHEN_ALWAYS, false},
    {"lower", ACTION_LOWER, DETAIL_NONE, WHEN_ALWAYS, false},
    {"item", ACTION_ITEM, DETAIL_NONE, WHEN_SUCCESS, false},
    {"element", ACTION_ELEMENT, DETAIL_NONE, WHEN_ALWAYS, false},
    {"retain", ACTION_RETAIN, DETAIL_NONE, WHEN_ALWAYS, false},
    {"size", ACTION_SIZE, DETAIL_NONE, WHEN_SUCCESS, false},
    {"format", ACTION_FORMAT, DETAIL_DIALECT, WHEN_ALWAYS, false},
};

/* The index of a word in a list that ends with NULL; else -1. */
static int index_among(const char *word, const char *const *words) {
    for (int i = 0; word && words[i]; i++)
        if (!strcmp(word, words[i]))
            return i;
    return -1;
}

static const char *read_detail(Models *models, const char *word, Detail kind, const char *detail,
                               Action *action) {
    static const char *const dialects[] = {"scanf",     "python",     "variant", "json",
                                           "arguments", "properties", NULL};
    switch (kind) {
    case DETAIL_FAMILY:
        return read_family(models, word, detail, &action->detail);
    case DETAIL_ARGUMENT:
        return read_argument(models, word, detail, &action->detail);
    case DETAIL_DIALECT:
        action->detail = index_among(detail, dialects);
        return index_among(detail, dialects) < 0
                   ? "`format` needs one of `scanf`, `python`, `variant`, `json`, `arguments` and "
                     "`properties`"
                   : NULL;
    default:
        return detail ? PROBLEM("`%s` takes nothing after a colon", word) : NULL;
    }
}

const char *language_read_role(Models *models, char *word, Action *action) {
    static const char *const times[] = {"always", "ok", "fail", NULL};
    /* Older files may have these marks in the name of a family. */
    char *when = strrchr(word, '/');
    when = when && index_among(when + 1, times) >= 0 ? cut_at(when, '/') : NULL;
    bool has_place = g_str_has_prefix(word, "out:") || g_str_has_prefix(word, "clear:");
    const char *field = has_place ? cut_at(word, '@') : NULL, *detail = cut_at(word, ':');
    if (field && !*field)
        return "expected the name of a field after `@`";
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (strcmp(word, roles[i].name) != 0)
            continue;
        *action = (Action){.kind = roles[i].kind,
                           .when = when ? (When)index_among(when, times) : roles[i].when,
                           .is_deep = roles[i].is_deep,
                           .needs_empty = !strcmp(word, "fill"),
                           .is_lent = !strcmp(word, "lend"),
                           .reads_old = !strcmp(word, "error"),
                           .field = field};
        return read_detail(models, word, roles[i].detail, detail, action);
    }
    return PROBLEM("`%s` does not describe a parameter", word);
}

static const char *read_success(Model *model, const char *name) {
    static const struct {
        const char *name;
        Range success, failure;
    } meanings[] = {
        {"zero", {0, 0, 0}, {INT64_MIN, INT64_MAX, 2}},
        {"nonzero", {INT64_MIN, INT64_MAX, 2}, {0, 0, 0}},
        {"status", {0, 0, 0}, {INT64_MIN, -1, 0}},
        {"done", {0, 0, 0}, {-1, -1, 0}},
        {"nonnegative", {0, INT64_MAX, 0}, {-1, -1, 0}},
        {"natural", {0, INT64_MAX, 0}, {INT64_MIN, -1, 0}},
        {"positive", {1, INT64_MAX, 0}, {INT64_MIN, 0, 0}},
        {"one", {1, 1, 0}, {INT64_MIN, 0, 0}},
        {"true", {1, 1, 0}, {0, 0, 0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (g_strcmp0(name, meanings[i].name) != 0)
            continue;
        model->has_success = true;
        model->success = meanings[i].success;
        model->failure = meanings[i].failure;
        return NULL;
    }
    return "`ok` needs one of `zero`, `nonzero`, `status`, `done`, `nonnegative`, `natural`, "
           "`positive`, `one` and `true`";
}

static const char *read_result(Models *models, char *word, Model *model) {
    static const char *const failures[] = {"null", "-1", "error", NULL};
    static const struct {
        const char *name;
        size_t offset;
        bool names_argument;
    } words[] = {
        {"zeroed", offsetof(Model, is_zeroed), false},
        {"static", offsetof(Model, is_static), false},
        {"cause", offsetof(Model, is_cause), false},
        {"stack", offsetof(Model, is_stack), false},
        {"pure", offsetof(Model, is_pure), false},
        {"copies", offsetof(Model, copies), false},
        {"fills", offsetof(Model, fills), false},
        {"clears", offsetof(Model, clears), false},
        {"redirects", offsetof(Model, redirects), false},
        {"never", offsetof(Model, never), false},
        {"replaces", offsetof(Model, replaces), false},
        {"borrowed", offsetof(Model, is_borrowed), false},
        {"nonnull", offsetof(Model, is_nonnull), false},
        {"null", offsetof(Model, is_null), false},
        {"optional", offsetof(Model, is_optional), false},
        {"shared", offsetof(Model, is_shared), false},
        {"floating", offsetof(Model, is_floating), false},
        {"elements", offsetof(Model, has_elements), false},
        {"holder", offsetof(Model, is_holder), false},
        {"failed", offsetof(Model, has_failed), false},
        {"last", offsetof(Model, tells_last), false},
        {"early", offsetof(Model, releases_child), false},
        {"unknown", offsetof(Model, is_unknown), false},
        {"allocates", offsetof(Model, allocates), false},
        {"cancels", offsetof(Model, cancels), false},
        {"never", offsetof(Model, never_when), true},
        {"unless", offsetof(Model, unless), true},
        {"same", offsetof(Model, same), true},
        {"from", offsetof(Model, from), true},
        {"part", offsetof(Model, part), true},
        {"inside", offsetof(Model, inside), true},
        {"under", offsetof(Model, under), true},
        {"taken", offsetof(Model, taken), true},
        {"null", offsetof(Model, null_with), true},
    };
    const char *detail = cut_at(word, ':');
    if (!strcmp(word, "own")) {
        model->is_owned = true;
        return read_family(models, word, detail, &model->family);
    }
    if (!strcmp(word, "ok"))
        return read_success(model, detail);
    if (!strcmp(word, "or")) {
        model->failing = index_among(detail, failures) + 1;
        return model->failing ? NULL : "`or` needs one of `null`, `-1` and `error`";
    }
    bool is_known = false;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strcmp(word, words[i].name) != 0)
            continue;
        void *field = (char *)model + words[i].offset;
        if (words[i].names_argument)
            return read_argument(models, word, detail, field);
        if (!detail) {
            *(bool *)field = true;
            return NULL;
        }
        is_known = true;
    }
    return is_known ? PROBLEM("`%s` takes nothing after a colon", word)
                    : PROBLEM("`%s` does not describe a result", word);
}

/* `2=0`, `2!=0`, `2&4`. */
static const char *read_guard(Models *models, const char *keyword, char *word, Guard *guard) {
    const char *expected = PROBLEM("`%s` needs a test such as `2=0`, `2!=0` or `2&4`", keyword);
    char *mark = word ? word + strcspn(word, "=!&") : NULL, *end = NULL;
    if (!mark || !*mark || (*mark == '!' && mark[1] != '='))
        return expected;
    char test = *mark;
    const char *digits = mark + 1 + (test == '!');
    int64_t value = g_ascii_strtoll(digits, &end, 0);
    if (end == digits || *end || (test == '&' && !value))
        return expected;
    *mark = '\0';
    Range bound = test == '&' ? range_between(0, 0) : range_between(value, value);
    Range others = range_satisfying(OPERATOR_NOT_EQUAL, bound);
    *guard = (Guard){.must_be_known = !strcmp(keyword, "when"),
                     .mask = test == '&' ? value : 0,
                     .holds = test == '=' ? bound : others,
                     .fails = test == '=' ? others : bound};
    return read_argument(models, keyword, word, &guard->argument);
}

static const char *read_parameters(Models *models, char *text, Model *model) {
    size_t most = 1;
    for (const char *at = text; *at; at++)
        most += strchr(gaps, *at) != NULL;
    Action *actions = POOL_NEW(models->pool, Action, most);
    model->parameters = actions;
    for (char *word; (word = language_next_word(&text));) {
        bool is_rest = g_str_has_prefix(word, "...");
        Action *action = is_rest ? &model->rest : &actions[model->parameter_count++];
        const char *problem =
            language_read_role(models, is_rest ? word + strlen("...") : word, action);
        if (problem)
            return problem;
        if (action->kind == ACTION_FORMAT && (!is_rest || !model->parameter_count))
            return "`format` is for the arguments after a format, as in `(ref, ...format:scanf)`";
    }
    return NULL;
}

const char *language_read_model(Models *models, char *text, Model *model) {
    model->text = pool_copy(models->pool, g_strchomp(text), strlen(text) + 1);
    char *rest = cut_at(text, ')');
    if (!rest)
        return "expected `)` after the parameters";
    const char *problem = read_parameters(models, text + 1, model);
    const char *word = language_next_word(&rest);
    if (!problem && word && (!strcmp(word, "if") || !strcmp(word, "when"))) {
        problem = read_guard(models, word, language_next_word(&rest), &model->guard);
        word = language_next_word(&rest);
    }
    if (!problem && word && strcmp(word, "->") != 0)
        return "expected `->` after the parameters";
    for (char *fact; !problem && (fact = language_next_word(&rest));)
        problem = read_result(models, fact, model);
    model->is_child = model->is_owned && model->under;
    model->is_owned &= !model->is_child;
    model->is_borrowed |= model->part != 0;
    return problem;
}
