#include "infer/call/formats.h"

typedef struct {
    Walk *walk;
    const Call *call;
    Model *model; /* `parameter_count` grows as the format is read */
    Action *actions;
} Expansion;

static void add(Expansion *expansion, Action action) {
    if (expansion->model->parameter_count < expansion->call->count)
        expansion->actions[expansion->model->parameter_count++] = action;
}

static void add_kind(Expansion *expansion, ActionKind kind) {
    add(expansion, (Action){.kind = kind});
}

static void add_output(Expansion *expansion, uint8_t family, bool has_elements) {
    add(expansion,
        (Action){
            .kind = ACTION_OUT, .detail = family, .when = WHEN_SUCCESS, .is_deep = has_elements});
}

/* A call that makes only some of its conversions counts as a failure that allocates nothing. */
static void read_scanf(Expansion *expansion, const char *at) {
    int64_t conversions = 0;
    bool allocates = false;
    while ((at = strchr(at, '%')) && at[1]) {
        const char *flags = ++at;
        at += strspn(at, "*'0123456789mhlLjztq");
        if (*at == '$' || !*at)
            break;
        if (*at != '%' && *flags != '*') {
            bool is_allocated = memchr(flags, 'm', (size_t)(at - flags));
            if (is_allocated)
                add_output(expansion, FAMILY_MEMORY, false);
            else
                add_kind(expansion, ACTION_WRITE);
            allocates |= is_allocated;
            conversions += *at != 'n';
        }
        /* A set may start with its own closing bracket. */
        if (*at == '[' && at[1] && !(at = strchr(at + 2 + (at[1] == '^' && at[2]), ']')))
            break;
        at++;
    }
    Model *model = expansion->model;
    model->has_success = model->is_optional = allocates;
    model->success = range_between(conversions, conversions);
    model->failure = range_between(-1, conversions - 1);
}

static void read_python(Expansion *expansion, const char *at) {
    /* With one object and no brackets, the result is that object. */
    expansion->model->is_shared &= !*at || (strchr("OSN", *at) && !at[1]);
    for (; *at; at++) {
        if (strchr("()[]{},: \t", *at))
            continue;
        if (at[1] == '&' || *at == '&')
            add_kind(expansion, ACTION_KEEP);
        else if (*at == 'N')
            add_kind(expansion, ACTION_TAKE);
        else
            add_kind(expansion, strchr("OS", *at) ? ACTION_SHARE : ACTION_READ);
    }
}

/* The objects among a Python function's arguments are borrowed, unless a converter has made them.
 */
static void read_arguments(Expansion *expansion, const char *format) {
    const Walk *walk = expansion->walk;
    const Call *call = expansion->call;
    Action lent = {.kind = ACTION_OUT,
                   .detail = models_family(walk->knowledge->models, "python"),
                   .is_lent = true};
    for (uint32_t i = expansion->model->parameter_count; i < call->count && !strchr(format, '&');
         i++) {
        const Type *target = call->arguments[i].pointee;
        bool is_object = target && target->kind == TYPE_POINTER &&
                         type_is_record(walk_type(walk, target->target));
        add(expansion, is_object ? lent : (Action){.kind = ACTION_WRITE});
    }
}

/* Past one whole GVariant type. */
static const char *after_variant_type(const char *at) {
    at += strspn(at, "am&@^");
    int depth = 0;
    do {
        if (!*at)
            return at;
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        at++;
    } while (depth > 0);
    return at;
}

static void read_variant(Expansion *expansion, const char *at) {
    uint8_t variant = models_family(expansion->walk->knowledge->models, "gvariant");
    uint8_t iterator = models_family(expansion->walk->knowledge->models, "gvariant_iter");
    for (; *(at += strspn(at, "(){}")) && *at != 'm'; at = after_variant_type(at)) {
        if (strchr("sog", *at) || g_str_has_prefix(at, "^a&") || g_str_has_prefix(at, "^ay"))
            add_output(expansion, FAMILY_MEMORY, false);
        else if (g_str_has_prefix(at, "^a"))
            add_output(expansion, FAMILY_MEMORY, true);
        else if (strchr("@v*?ra", *at))
            add_output(expansion, *at == 'a' ? iterator : variant, false);
        else
            add_kind(expansion, ACTION_WRITE);
    }
}

/* A class or an opaque record is taken to have a count. Plain records are copied, or only lent. */
static uint8_t property_family(const Walk *walk, const Type *record) {
    bool is_variant = !strcmp(unit_string(walk->unit, record->name), "_GVariant");
    return models_family(walk->knowledge->models, is_variant ? "gvariant" : "gobject");
}

/* A property that is a text or a record comes as a copy, or with a reference. */
static void read_properties(Expansion *expansion, G_GNUC_UNUSED const char *first_name) {
    const Call *call = expansion->call;
    for (uint32_t i = expansion->model->parameter_count; i < call->count; i++) {
        const Type *target = call->arguments[i].pointee;
        const Type *value = target && target->kind == TYPE_POINTER
                                ? walk_type(expansion->walk, target->target)
                                : NULL;
        if (value && type_is_record(value))
            add_output(expansion, property_family(expansion->walk, value), false);
        else if (value && value->kind == TYPE_INTEGER && value->size == 1)
            add_output(expansion, FAMILY_MEMORY, false);
        else
            add_kind(expansion, ACTION_LENT);
    }
}

/* Jansson's `o` takes a reference, and every other letter leaves its argument alone. */
static void read_json(Expansion *expansion, const char *format) {
    const Call *call = expansion->call;
    for (uint32_t i = expansion->model->parameter_count; i < call->count; i++)
        add_kind(expansion, actual_is_text(&call->arguments[i]) ? ACTION_READ
                            : strchr(format, 'o')               ? ACTION_KEEP
                                                                : ACTION_SHARE);
}

/* The IR keeps only the start of a long literal. */
static const char *literal_format(const Walk *walk, uint32_t index) {
    enum { LONGEST_LITERAL = 64 };
    const Statement *statement = walk->statement;
    if (!statement || index >= statement->arguments.count)
        return NULL;
    const Operand *value = &walk->unit->arguments[statement->arguments.first + index].value;
    const char *text =
        value->kind == OPERAND_STRING ? unit_string(walk->unit, value->string) : NULL;
    return text && strlen(text) < LONGEST_LITERAL ? text : NULL;
}

const Model *format_expand(Walk *walk, const Call *call, const Model *model) {
    static const struct {
        void (*read)(Expansion *expansion, const char *format);
        ActionKind otherwise;
    } dialects[] = {[DIALECT_SCANF] = {read_scanf, ACTION_WRITE},
                    [DIALECT_PYTHON] = {read_python, ACTION_KEEP},
                    [DIALECT_VARIANT_GET] = {read_variant, ACTION_WRITE},
                    [DIALECT_PROPERTIES] = {read_properties, ACTION_LENT},
                    [DIALECT_JSON] = {read_json, ACTION_KEEP},
                    [DIALECT_PYTHON_ARGUMENTS] = {read_arguments, ACTION_WRITE}};
    Expansion expansion = {walk, call, pool_copy(walk->pool, model, sizeof *model),
                           POOL_NEW(walk->pool, Action, model->parameter_count + call->count)};
    memcpy(expansion.actions, model->parameters, model->parameter_count * sizeof(Action));
    expansion.model->parameters = expansion.actions;
    expansion.model->rest = (Action){.kind = dialects[model->rest.detail].otherwise};
    /* A list of keywords may come between the format and its arguments. */
    uint32_t index = model->parameter_count - 1;
    index -= index && index < call->count && !actual_is_text(&call->arguments[index]);
    const char *format = literal_format(walk, index);
    if (format)
        dialects[model->rest.detail].read(&expansion, format);
    return expansion.model;
}
