/* Chooses each function's model, and fits it to the function's type.
 *
 * A user's line comes first, then annotations, then what is shipped, then attributes. A library's
 * lines hold only for what its own headers declare, and give way to source in the project.
 */
#include <fnmatch.h>
#include <string.h>
#include <xxhash.h>

#include "model/declared.h"

/* A project that defines this many of a library's functions is that library, or has a copy. */
enum { FEWEST_OWN_DEFINITIONS = 8 };

typedef struct {
    Models *models;
    GHashTable *library_of;  /* a header's path -> the shipped Library, or NULL */
    GHashTable *definitions; /* Library -> how many of its functions the project defines */
    const char *root;        /* the project's folder is the first `root_length` bytes */
    size_t root_length;
} Binder;

static const char *header_of(const Entity *entity) {
    return unit_string(entity->module->unit, entity->symbol->declared.file);
}

static bool has_source(const Entity *entity) {
    return entity->body && entity->body->blocks.count;
}

/* Defined in a file of the project's, and not inline in the header. */
static bool is_defined_apart(const Entity *entity) {
    return entity->body && !entity->symbol->is_internal && !entity->symbol->is_inline;
}

/* A pattern stands for the last parts of a path. */
static bool header_matches(const char *pattern, const char *path) {
    const char *tail = path + strlen(path);
    for (const char *part = pattern; part; part = strchr(part + 1, '/'))
        tail = memrchr(path, '/', (size_t)(tail - path)) ?: path;
    return !fnmatch(pattern, tail + (*tail == '/'), 0);
}

static bool is_declared_outside(const Binder *binder, const Entity *entity) {
    return entity->symbol->is_from_system ||
           strncmp(header_of(entity), binder->root, binder->root_length) != 0;
}

/* A bare name such as `event.h` may as well be a header of the project's own. */
static bool declares(const Binder *binder, const Library *library, const Entity *entity) {
    const char *path = header_of(entity);
    bool is_outside = library->overrides_source || is_declared_outside(binder, entity);
    if (library->needs_kernel && !entity->module->unit->is_kernel)
        return false;
    for (guint i = 0; i < library->headers->len; i++) {
        const char *pattern = library->headers->pdata[i];
        if ((is_outside || strchr(pattern, '/')) && header_matches(pattern, path))
            return true;
    }
    return false;
}

static Library *shipped_library_of(Binder *binder, const Entity *entity) {
    void *found = NULL;
    if (g_hash_table_lookup_extended(binder->library_of, header_of(entity), NULL, &found))
        return found;
    for (guint i = 0; !found && i < binder->models->shipped->len; i++)
        if (declares(binder, binder->models->shipped->pdata[i], entity))
            found = binder->models->shipped->pdata[i];
    g_hash_table_insert(binder->library_of, (char *)header_of(entity), found);
    return found;
}

static const Type *signature_of(const Entity *entity) {
    const Unit *unit = entity->module->unit;
    const Type *type = unit_type(unit, entity->symbol->type);
    type = type->kind == TYPE_POINTER ? unit_type(unit, type->target) : type;
    return type->kind == TYPE_FUNCTION ? type : NULL;
}

static const Type *parameter_type(const Entity *entity, uint32_t index) {
    const Unit *unit = entity->module->unit;
    return unit_type(unit, unit->fields[signature_of(entity)->members.first + index].type);
}

/* A pattern of names is no reason to take a number for an object. */
static bool fits(const Model *model, const Entity *entity) {
    const Unit *unit = entity->module->unit;
    const Type *signature = signature_of(entity), *result = unit_type(unit, signature->target);
    if ((model->is_owned || model->is_child) && !family_is_integer(model->family) &&
        (result->kind != TYPE_POINTER || unit_type(unit, result->target)->is_const ||
         unit_type(unit, result->target)->kind == TYPE_FUNCTION))
        return false;
    if ((model->is_borrowed && result->kind != TYPE_POINTER) ||
        model->parameter_count > signature->members.count)
        return false;
    for (uint32_t i = 0; i < model->parameter_count; i++) {
        const Action *action = &model->parameters[i];
        const Type *type = parameter_type(entity, i);
        if (action->kind != ACTION_DROP && action->kind != ACTION_OUT)
            continue;
        if (action->kind == ACTION_OUT && type->kind == TYPE_POINTER && !action->field)
            type = unit_type(unit, type->target);
        if ((type->kind == TYPE_POINTER) == family_is_integer(action->detail))
            return false;
    }
    return true;
}

static bool fits_with_cases(const Model *model, const Entity *entity) {
    bool all_fit = fits(model, entity);
    for (const Model *each = model->cases; each; each = each->next_case)
        all_fit &= fits(each, entity);
    return all_fit;
}

static const Entry *find_by_name(const Library *library, const char *name) {
    const Entry *entry = g_hash_table_lookup(library->by_name, name);
    if (entry || !g_str_has_prefix(name, "__builtin_"))
        return entry;
    name += strlen("__builtin_");
    if (!g_str_has_prefix(name, "__") || !g_str_has_suffix(name, "_chk"))
        return g_hash_table_lookup(library->by_name, name);
    g_autofree char *plain =
        g_strndup(name + strlen("__"), strlen(name) - MIN(strlen(name), strlen("___chk")));
    return g_hash_table_lookup(library->by_name, plain);
}

/* Only a function's own name outweighs its source. */
static const Entry *find_entry(const Library *library, const Entity *entity) {
    const Entry *entry = find_by_name(library, entity->name);
    bool is_field = strchr(entity->name, '.');
    bool may_match = is_field || (entity->symbol->is_function && !has_source(entity));
    for (guint i = library->patterns->len; !entry && may_match && i--;) {
        const Entry *pattern = library->patterns->pdata[i];
        if (is_field == (strchr(pattern->name, '.') != NULL) &&
            !fnmatch(pattern->name, entity->name, 0) && fits_with_cases(pattern->model, entity))
            entry = pattern;
    }
    return entry;
}

ActionKind action_for_lent(const Unit *unit, const Type *type, bool may_be_kept) {
    if (type->kind != TYPE_POINTER)
        return type_is_record(type) || (type->kind == TYPE_INTEGER && type->size == sizeof(int))
                   ? ACTION_KEEP
                   : ACTION_NONE;
    const Type *target = unit_type(unit, type->target);
    if (target->kind == TYPE_FUNCTION)
        return ACTION_NONE;
    if (target->kind == TYPE_VOID)
        return target->is_const && !may_be_kept ? ACTION_READ : ACTION_KEEP;
    if (target->is_const)
        return ACTION_READ;
    if (type_is_record(target))
        return may_be_kept ? ACTION_SHARE : ACTION_OPERATE;
    return ACTION_WRITE;
}

static bool takes_callback(const Entity *entity) {
    for (uint32_t i = 0; i < signature_of(entity)->members.count; i++) {
        const Type *type = parameter_type(entity, i);
        if (type->kind == TYPE_POINTER &&
            unit_type(entity->module->unit, type->target)->kind == TYPE_FUNCTION)
            return true;
    }
    return false;
}

static bool says_what_result_is(const Model *model) {
    return model->is_owned || model->is_child || model->is_borrowed || model->is_static ||
           model->same || model->from;
}

static Action lent_action(const Library *library, const Model *model, const Entity *entity,
                          uint32_t index) {
    const Unit *unit = entity->module->unit;
    const Type *signature = signature_of(entity), *type = parameter_type(entity, index),
               *result = unit_type(unit, signature->target);
    const char *name = unit_string(unit, unit->fields[signature->members.first + index].name);
    for (guint i = 0; i < library->named_roles->len; i++) {
        const NamedRole *role = &g_array_index(library->named_roles, NamedRole, i);
        if (!fnmatch(role->name, name, 0))
            return role->action;
    }
    bool is_record = type->kind == TYPE_POINTER && type_is_record(unit_type(unit, type->target));
    bool makes_record = result->kind == TYPE_POINTER && !model->is_borrowed &&
                        type_is_record(unit_type(unit, result->target));
    ActionKind kind = action_for_lent(
        unit, type, takes_callback(entity) || (is_record && (index > 0 || makes_record)));
    /* The result may be the argument under another name. */
    if (type->kind == TYPE_POINTER && result->kind == TYPE_POINTER && kind != ACTION_READ &&
        type->target.index == result->target.index && !says_what_result_is(model))
        kind = ACTION_KEEP;
    return (Action){.kind = kind};
}

/* glibc puts underscores before some fields, unless it is asked for its extensions. */
static const Member *find_member(const Entity *entity, uint32_t index, const char *name) {
    TypeId type = entity->module->unit->fields[signature_of(entity)->members.first + index].type;
    const Record *record = pointee_record(entity->module, type);
    for (uint32_t i = 0; record && i < record->member_count; i++) {
        const char *own = record->members[i].name;
        if (!strcmp(own, name) || !strcmp(own + strspn(own, "_"), name))
            return &record->members[i];
    }
    return NULL;
}

static bool depends_on_type(const Model *model) {
    bool depends = model->rest.kind == ACTION_LENT || model->cases;
    for (uint32_t i = 0; i < model->parameter_count; i++)
        depends |= model->parameters[i].kind == ACTION_LENT || model->parameters[i].field;
    return depends;
}

static const Model *fitted(Pool *pool, const Library *library, const Model *model,
                           const Entity *entity) {
    if (!model || (!depends_on_type(model) && !model->next_case))
        return model;
    Model *copy = pool_copy(pool, model, sizeof *model);
    uint32_t declared = signature_of(entity)->members.count;
    if (model->rest.kind == ACTION_LENT)
        copy->parameter_count = MAX(model->parameter_count, declared);
    Action *actions = POOL_NEW(pool, Action, copy->parameter_count);
    for (uint32_t i = 0; i < copy->parameter_count; i++) {
        Action *action = &actions[i];
        *action = model_action(model, i);
        if (action->kind == ACTION_LENT && i < declared)
            *action = lent_action(library, model, entity, i);
        action->member =
            action->field && i < declared ? find_member(entity, i, action->field) : NULL;
        if (action->field && !action->member)
            *action = (Action){.kind = action->kind == ACTION_OUT ? ACTION_WRITE : ACTION_SINK};
    }
    copy->parameters = actions;
    copy->cases = fitted(pool, library, model->cases, entity);
    copy->next_case = fitted(pool, library, model->next_case, entity);
    return copy;
}

static const Model *model_in(const Binder *binder, const Library *library, const Entity *entity) {
    const Entry *entry = find_entry(library, entity);
    if (entry && entry->line)
        entry->line->is_used = true;
    return entry ? fitted(binder->models->pool, library, entry->model, entity) : NULL;
}

static const Model *users_model(const Binder *binder, const Entity *entity) {
    const Model *model = NULL;
    /* A line that a later file or the source outweighs has matched all the same. */
    for (guint i = 0; i < binder->models->users->len; i++) {
        const Library *library = binder->models->users->pdata[i];
        bool holds = !library->headers->len;
        for (guint j = 0; !holds && j < library->headers->len; j++)
            holds = !is_defined_apart(entity) &&
                    header_matches(library->headers->pdata[j], header_of(entity));
        const Entry *outweighed =
            !holds && is_defined_apart(entity) ? find_by_name(library, entity->name) : NULL;
        if (outweighed)
            outweighed->line->is_used = true;
        const Model *found = holds ? model_in(binder, library, entity) : NULL;
        model = found ? found : model;
    }
    return model;
}

static const Model *shipped_model(Binder *binder, const Entity *entity) {
    Library *library = shipped_library_of(binder, entity);
    /* A wrapper's own `wrapper/openssl/keys.h` says nothing of the system's `openssl/bn.h`. */
    bool is_foreign = is_declared_outside(binder, entity) ||
                      GPOINTER_TO_UINT(g_hash_table_lookup(binder->definitions, library)) <
                          FEWEST_OWN_DEFINITIONS;
    if (library && (library->overrides_source || (!is_defined_apart(entity) && is_foreign))) {
        library_load(binder->models, library);
        const Model *model = model_in(binder, library, entity);
        if (model)
            return model;
    }
    library = binder->models->shipped->pdata[0];
    library_load(binder->models, library);
    return entity->symbol->is_function && (!has_source(entity) || entity->symbol->is_from_system)
               ? model_in(binder, library, entity)
               : NULL;
}

static void survey_project(Binder *binder, const Program *program) {
    for (uint32_t i = 0; i < program->module_count; i++) {
        const char *file = unit_string(program->modules[i].unit, program->modules[i].unit->file);
        size_t shared = 0;
        while (file[shared] &&
               (!i || (shared < binder->root_length && file[shared] == binder->root[shared])))
            shared++;
        while (shared && file[shared - 1] != '/')
            shared--;
        binder->root = file;
        binder->root_length = shared;
    }
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        Library *library = is_defined_apart(entity) ? shipped_library_of(binder, entity) : NULL;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(binder->definitions, library));
        g_hash_table_insert(binder->definitions, library, GUINT_TO_POINTER(count + 1));
    }
}

static uint64_t add_text(uint64_t digest, const char *text) {
    return text ? XXH3_64bits_withSeed(text, strlen(text) + 1, digest) : digest + 1;
}

static uint64_t add_model(uint64_t digest, const Model *model) {
    if (!model)
        return digest + 1;
    for (uint32_t i = 0; i < model->parameter_count; i++) {
        const Action *action = &model->parameters[i];
        uint8_t bytes[] = {action->kind, action->detail, action->when, action->is_deep};
        digest = XXH3_64bits_withSeed(bytes, sizeof bytes, digest);
    }
    uint8_t bytes[] = {model->family, model->is_owned, model->is_nonnull, model->may_call_back};
    digest = XXH3_64bits_withSeed(&model->success, sizeof model->success, digest);
    digest = add_text(XXH3_64bits_withSeed(bytes, sizeof bytes, digest), model->text);
    return add_model(add_model(digest, model->cases), model->next_case);
}

/* The field stands in as a variable that points to a function. */
static void bind_member(Binder *binder, const Member *member) {
    Symbol symbol = {.type = member->field->type,
                     .declared = member->field->span,
                     .is_from_system = member->record->type->is_from_system};
    Entity entity = {.module = member->module, .symbol = &symbol};
    if (!signature_of(&entity))
        return;
    g_autofree char *name = g_strconcat(member->record->name, ".", member->name, NULL);
    entity.name = name;
    const Model *model = users_model(binder, &entity);
    model = model ? model : shipped_model(binder, &entity);
    binder->models->of_member[member->number] = model;
    if (model)
        binder->models->digest = add_model(add_text(binder->models->digest, name), model);
}

const Model **models_bind(Models *models, const Program *program) {
    g_autoptr(GHashTable) library_of = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) definitions = g_hash_table_new(NULL, NULL);
    Binder binder = {models, library_of, definitions, "", 0};
    survey_project(&binder, program);
    models->bound = POOL_NEW(models->pool, const Model *, program->entity_count);
    models->declared = POOL_NEW(models->pool, const Model *, program->entity_count);
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (signature_of(program->entities[i]))
            models->bound[i] = users_model(&binder, program->entities[i]);
    declared_by_annotations(models, program);
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (signature_of(program->entities[i]) && !models->bound[i] && !models->declared[i])
            models->bound[i] = shipped_model(&binder, program->entities[i]);
    declared_by_attributes(models, program);
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        if (models->declared[i] && (!has_source(entity) || entity->symbol->is_from_system))
            models->bound[i] = g_steal_pointer(&models->declared[i]);
    }
    models->of_member = POOL_NEW(models->pool, const Model *, program->member_count);
    for (uint32_t i = 0; i < program->member_count; i++)
        bind_member(&binder, program->members[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(models->families); i++)
        models->digest = add_text(models->digest, models->families[i]);
    return models->bound;
}

const Model *models_declared(const Models *models, const Entity *function) {
    return models->declared[function->number];
}

const Model *models_of_member(const Models *models, const Member *member) {
    return models->of_member[member->number];
}

uint64_t models_digest(const Models *models, const Entity *entity) {
    const Model *bound = models->bound[entity->number], *declared = models_declared(models, entity);
    return add_model(add_model(models->digest, bound), declared);
}
