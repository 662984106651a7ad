/* A model in plain words, for `tenure explain`. */
#include "model/model.h"

static const char *const role_words[] = {
    [ACTION_WRITE] = "writes through",
    [ACTION_KEEP] = "may keep",
    [ACTION_DROP] = "releases",
    [ACTION_TAKE] = "takes over",
    [ACTION_RESIZE] = "reallocates",
    [ACTION_OUT] = "stores an owned object through",
    [ACTION_PAIR] = "stores two owned objects through",
    [ACTION_REGROW] = "reallocates the target of",
    [ACTION_INTO] = "stores a borrowed pointer through",
    [ACTION_ADVANCE] = "advances the target of",
    [ACTION_SINK] = "may take what is held by",
    [ACTION_CLEAR] = "releases and clears the target of",
    [ACTION_PUT] = "moves another argument into the target of",
    [ACTION_SCAN] = "may pass on what is held by",
    [ACTION_SHARE] = "may take a reference of its own to",
    [ACTION_HOLD] = "adds a reference to",
    [ACTION_COUNT] = "starts the count in",
    [ACTION_LOWER] = "drops a reference to",
    [ACTION_ITEM] = "stores in the result, without owning it,",
    [ACTION_ELEMENT] = "stores in argument 1",
    [ACTION_RETAIN] = "goes on using",
    [ACTION_FORMAT] = "lets its format decide on",
};

static void tell_role(Action action, const char *what, const char *condition, GString *out) {
    static const char *const times[] = {"", " when it succeeds", " when it fails"};
    const char *words = action.kind == ACTION_DROP && family_is_counted(action.detail)
                            ? role_words[ACTION_LOWER]
                            : role_words[action.kind];
    if (!words)
        return;
    g_string_append_printf(out, "%s %s", words, what);
    if (action.field)
        g_string_append_printf(out, " (its field `%s`)", action.field);
    g_string_append_printf(out, "%s%s\n", times[action.when], condition);
}

static char *result_words(const Model *model) {
    if (model->is_child)
        return g_strdup_printf("a new object that is released with argument %u", model->under);
    if (model->is_owned)
        return g_strconcat(model->is_floating                 ? "a floating reference"
                           : family_is_counted(model->family) ? "a new reference"
                                                              : "an owned object",
                           model->is_nonnull ? "" : ", or a failure", NULL);
    if (model->under)
        return g_strdup_printf("an object that it has moved under argument %u", model->under);
    if (model->part)
        return g_strdup_printf("a borrow that lasts as long as argument %u", model->part);
    if (model->same || model->from)
        return g_strdup_printf(model->same ? "argument %u" : "a pointer into argument %u",
                               model->same ? model->same : model->from);
    return g_strdup(model->is_borrowed ? "a borrow"
                    : model->is_static ? "static memory"
                    : model->is_null   ? "NULL"
                                       : NULL);
}

static void tell_case(const Model *model, const char *condition, GString *out) {
    g_autofree char *result = result_words(model);
    if (result)
        g_string_append_printf(out, "returns %s%s\n", result, condition);
    if (model->never)
        g_string_append_printf(out, "never returns%s\n", condition);
    for (uint32_t i = 0; i < model->parameter_count; i++) {
        g_autofree char *what = g_strdup_printf("argument %u", i + 1);
        tell_role(model->parameters[i], what, condition, out);
    }
    if (model->rest.kind == ACTION_FORMAT)
        tell_role(model->rest, "the other arguments", condition, out);
}

void model_explain(const Model *model, GString *out) {
    size_t start = out->len;
    for (const Model *each = model->cases; each; each = each->next_case) {
        Guard guard = each->guard;
        bool is_equal = range_is_single(guard.holds);
        g_autofree char *condition =
            g_strdup_printf(", if argument %u %s %" G_GINT64_FORMAT, guard.argument,
                            guard.mask ? "has a bit of"
                            : is_equal ? "is"
                                       : "is not",
                            guard.mask ? guard.mask : (is_equal ? guard.holds : guard.fails).low);
        tell_case(each, condition, out);
    }
    tell_case(model, model->cases ? ", otherwise" : "", out);
    if (out->len == start)
        g_string_append(out, "neither takes nor gives ownership\n");
    if (model->text)
        g_string_append_printf(out, "by the model from %s: %s\n", model->source, model->text);
    else
        g_string_append_printf(out, "by %s\n", model->source);
}
