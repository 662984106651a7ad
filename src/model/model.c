#include "model/model.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "base/text_file.h"
#include "ir/annotation.h"

extern const char embedded_libc_model[], embedded_posix_model[], embedded_glibc_model[],
    embedded_bsd_model[], embedded_builtins_model[];

struct Models {
    Pool *pool;
    GHashTable *by_name;
    GPtrArray *families;
};

/* Cuts the next word out of a line; NULL at its end. */
static char *next_word(char **text) {
    static const char gaps[] = " \t\r,";
    char *word = *text + strspn(*text, gaps);
    if (!*word)
        return NULL;
    *text = word + strcspn(word, gaps);
    if (**text)
        *(*text)++ = '\0';
    return word;
}

/* Cuts `:DETAIL` off a word. */
static const char *cut_detail(char *word) {
    char *colon = strchr(word, ':');
    if (colon)
        *colon = '\0';
    return colon ? colon + 1 : NULL;
}

static bool read_family(Models *models, const char *name, uint8_t *family) {
    guint index = 0;
    if (!name || !*name)
        return false;
    if (!g_ptr_array_find_with_equal_func(models->families, name, g_str_equal, &index)) {
        index = models->families->len;
        g_ptr_array_add(models->families, pool_format(models->pool, "%s", name));
    }
    *family = index > UINT8_MAX ? FAMILY_ANY : index;
    return true;
}

static bool read_argument(const char *text, uint8_t *argument) {
    guint64 number = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 1, MODEL_PARAMETERS, &number, NULL))
        return false;
    *argument = number;
    return true;
}

static bool read_action(Models *models, char *word, Action *action) {
    static const char *const names[] = {"_",   "ref",  "mut",    "keep", "drop",    "own", "resize",
                                        "out", "pair", "regrow", "into", "advance", "sink"};
    const char *detail = cut_detail(word);
    for (size_t kind = 0; kind < G_N_ELEMENTS(names); kind++) {
        if (strcmp(word, names[kind]) != 0)
            continue;
        action->kind = kind;
        if (kind == ACTION_INTO)
            return read_argument(detail, &action->detail);
        if (kind == ACTION_DROP || (kind >= ACTION_RESIZE && kind <= ACTION_REGROW))
            return read_family(models, detail, &action->detail);
        return !detail;
    }
    return false;
}

static void set_success(Model *model, Operator operation, int64_t value) {
    Range bound = range_between(value, value);
    model->has_success = true;
    model->success = range_satisfying(operation, bound);
    model->failure = range_satisfying(operator_negated(operation), bound);
}

static bool read_success(Model *model, const char *name) {
    if (!g_strcmp0(name, "zero"))
        set_success(model, OPERATOR_EQUAL, 0);
    else if (!g_strcmp0(name, "nonnegative")) {
        set_success(model, OPERATOR_GREATER_EQUAL, 0);
        model->failure = range_between(-1, -1);
    } else if (!g_strcmp0(name, "positive"))
        set_success(model, OPERATOR_GREATER, 0);
    return model->has_success;
}

static bool read_result(Models *models, char *word, Model *model) {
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
        {"never", offsetof(Model, never_when), true},
        {"unless", offsetof(Model, unless), true},
        {"same", offsetof(Model, same), true},
        {"from", offsetof(Model, from), true},
    };
    const char *detail = cut_detail(word);
    if (!strcmp(word, "own"))
        return model->is_owned = read_family(models, detail, &model->family);
    if (!strcmp(word, "ok"))
        return read_success(model, detail);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strcmp(word, words[i].name) != 0 || words[i].names_argument != (detail != NULL))
            continue;
        void *field = (char *)model + words[i].offset;
        return detail ? read_argument(detail, field) : (*(bool *)field = true);
    }
    return false;
}

/* Returns what is wrong with the line, or NULL. The table keeps pointers into it. */
static const char *read_line(Models *models, char *line) {
    line[strcspn(line, "#")] = '\0';
    char *parameters = strchr(line, '(');
    char *result = parameters ? strchr(parameters, ')') : NULL;
    if (!result)
        return next_word(&line) ? "expected `NAME (PARAMETERS)`" : NULL;
    *parameters++ = *result++ = '\0';

    Model *model = POOL_NEW(models->pool, Model, 1);
    for (char *word; (word = next_word(&parameters));) {
        bool is_rest = g_str_has_prefix(word, "...");
        if (model->parameter_count == MODEL_PARAMETERS)
            return "too many parameters";
        if (!read_action(models, is_rest ? word + strlen("...") : word,
                         is_rest ? &model->rest : &model->parameters[model->parameter_count++]))
            return pool_format(models->pool, "`%s` does not describe a parameter", word);
    }
    const char *arrow = next_word(&result);
    if (arrow && strcmp(arrow, "->") != 0)
        return "expected `->` after the parameters";
    for (char *word; (word = next_word(&result));)
        if (!read_result(models, word, model))
            return pool_format(models->pool, "`%s` does not describe a result", word);
    char *name = next_word(&line);
    if (!name)
        return "expected a function's name";
    for (; name; name = next_word(&line))
        g_hash_table_insert(models->by_name, name, model);
    return NULL;
}

static bool read_text(Models *models, const char *path, const char *text, GError **error) {
    char *rest = pool_copy(models->pool, text, strlen(text) + 1);
    for (int number = 1; rest; number++) {
        const char *problem = read_line(models, strsep(&rest, "\n"));
        if (problem) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s:%d: %s", path, number,
                        problem);
            return false;
        }
    }
    return true;
}

Models *models_new(void) {
    static const char *const families[] = {"",     "memory",    "descriptor", "file",
                                           "pipe", "directory", " "};
    const char *const built_in[] = {embedded_libc_model, embedded_posix_model, embedded_glibc_model,
                                    embedded_bsd_model, embedded_builtins_model};
    Models *models = g_new(Models, 1);
    *models = (Models){pool_new(), g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        g_ptr_array_add(models->families, (char *)families[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++) {
        GError *error = NULL;
        if (!read_text(models, "built-in models", built_in[i], &error))
            g_error("%s", error->message);
    }
    return models;
}

void models_free(Models *models) {
    g_hash_table_unref(models->by_name);
    g_ptr_array_unref(models->families);
    pool_free(models->pool);
    g_free(models);
}

bool models_read(Models *models, const char *path, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    return text && read_text(models, path, text, error);
}

static uint8_t owned_family(const Unit *unit, TypeId type) {
    return unit_type(unit, type)->kind == TYPE_POINTER ? FAMILY_ANY : FAMILY_OWNED_INTEGER;
}

static Action annotated_action(const Unit *unit, TypeId id, Model *model) {
    const Type *type = unit_type(unit, id);
    Annotation annotation = annotation_read(unit, id);
    if (annotation.has_condition)
        set_success(model, annotation.condition.operation, annotation.condition.value);
    switch (annotation.role) {
    case ROLE_OWN:
        return (Action){ACTION_TAKE, 0};
    case ROLE_REF:
        return (Action){ACTION_READ, 0};
    case ROLE_OUT:
        if (annotation_read(unit, type->target).role == ROLE_OWN)
            return (Action){ACTION_OUT, owned_family(unit, type->target)};
        return (Action){ACTION_SINK, 0};
    case ROLE_MUT:
    case ROLE_SINK:
        return (Action){ACTION_SINK, 0};
    default:
        if (type->kind == TYPE_POINTER && unit_type(unit, type->target)->is_const)
            return (Action){ACTION_READ, 0};
        return (Action){ACTION_KEEP, 0};
    }
}

static const Model *annotated_model(Models *models, const Unit *unit, TypeId id) {
    const Type *type = unit_type(unit, id);
    Model *model = POOL_NEW(models->pool, Model, 1);
    model->rest.kind = ACTION_KEEP;
    model->parameter_count = MIN(type->members.count, MODEL_PARAMETERS);
    for (uint32_t i = 0; i < model->parameter_count; i++)
        model->parameters[i] =
            annotated_action(unit, unit->fields[type->members.first + i].type, model);
    model->is_owned = annotation_read(unit, type->target).role == ROLE_OWN;
    model->family = owned_family(unit, type->target);
    return model;
}

const Model *models_find(Models *models, const Entity *function) {
    const Unit *unit = function->module->unit;
    if (unit->has_annotations && annotation_in_signature(unit, function->symbol->type))
        return annotated_model(models, unit, function->symbol->type);
    const char *name = function->name;
    const Model *model = g_hash_table_lookup(models->by_name, name);
    if (model || !g_str_has_prefix(name, "__builtin_"))
        return model;
    name += strlen("__builtin_");
    if (!g_str_has_prefix(name, "__") || !g_str_has_suffix(name, "_chk"))
        return g_hash_table_lookup(models->by_name, name);
    g_autofree char *plain =
        g_strndup(name + strlen("__"), strlen(name) - MIN(strlen(name), strlen("___chk")));
    return g_hash_table_lookup(models->by_name, plain);
}

const char *models_family_name(const Models *models, uint8_t family) {
    return models->families->pdata[family];
}
