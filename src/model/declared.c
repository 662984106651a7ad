#include "model/declared.h"

#include <string.h>

#include "ir/annotation.h"

static void set_success(Model *model, Operator operation, int64_t value) {
    Range bound = range_between(value, value);
    model->has_success = true;
    model->success = range_satisfying(operation, bound);
    model->failure = range_satisfying(operator_negated(operation), bound);
}

static uint8_t owned_family(const Unit *unit, TypeId type) {
    return unit_type(unit, type)->kind == TYPE_POINTER ? FAMILY_ANY : FAMILY_OWNED_INTEGER;
}

/* As for a function of which nothing is known. */
static Action unspoken_action(const Unit *unit, TypeId id) {
    const Type *type = unit_type(unit, id);
    bool is_const = type->kind == TYPE_POINTER && unit_type(unit, type->target)->is_const;
    return (Action){.kind = is_const ? ACTION_READ : ACTION_KEEP};
}

static Action annotated_action(const Unit *unit, TypeId id, Model *model) {
    const Type *type = unit_type(unit, id);
    Annotation annotation = annotation_read(unit, id);
    if (annotation.has_condition)
        set_success(model, annotation.condition.operation, annotation.condition.value);
    switch (annotation.role) {
    case ROLE_OWN:
        return (Action){.kind = ACTION_TAKE, .when = WHEN_SUCCESS};
    case ROLE_REF:
        return (Action){.kind = ACTION_READ};
    case ROLE_OUT:
        if (annotation_read(unit, type->target).role == ROLE_OWN)
            return (Action){.kind = ACTION_OUT,
                            .detail = owned_family(unit, type->target),
                            .when = WHEN_SUCCESS};
        return (Action){.kind = ACTION_SINK};
    case ROLE_MUT:
    case ROLE_SINK:
        return (Action){.kind = ACTION_SINK};
    default:
        return unspoken_action(unit, id);
    }
}

static Model *new_model(Models *models, const Entity *function, const char *source) {
    const Unit *unit = function->module->unit;
    Rows members = unit_type(unit, function->symbol->type)->members;
    Action *actions = POOL_NEW(models->pool, Action, members.count);
    Model *model = POOL_NEW(models->pool, Model, 1);
    *model = (Model){.parameters = actions,
                     .parameter_count = members.count,
                     .rest.kind = function->symbol->takes_format ? ACTION_READ : ACTION_KEEP,
                     .source = source};
    for (uint32_t i = 0; i < members.count; i++)
        actions[i] = annotated_action(unit, unit->fields[members.first + i].type, model);
    return model;
}

static const Model *annotated_model(Models *models, const Entity *function) {
    const Unit *unit = function->module->unit;
    if (!annotation_in_signature(unit, function->symbol->type))
        return NULL;
    TypeId result = unit_type(unit, function->symbol->type)->target;
    Model *model = new_model(models, function, "its annotations");
    model->is_owned = annotation_read(unit, result).role == ROLE_OWN;
    model->family = owned_family(unit, result);
    return model;
}

/* One attribute adds to what the others have said. NULL when something else speaks for it. */
static Model *model_to_fill(Models *models, const Entity *function) {
    static const char source[] = "its attributes";
    const Model **model = &models->declared[function->number];
    if (!*model && !models->bound[function->number])
        *model = new_model(models, function, source);
    return *model && (*model)->source == source ? (Model *)*model : NULL;
}

static void set_action(Model *model, uint32_t index, Action action) {
    if (model && index < model->parameter_count)
        ((Action *)model->parameters)[index] = action;
}

/* The family of what `maker` returns. What its releaser does may be known from a model. */
static uint8_t pair_with_releaser(Models *models, const Entity *maker, GHashTable *by_name) {
    const Allocation *allocation = &maker->symbol->allocation;
    const char *name = unit_string(maker->module->unit, allocation->releaser);
    const Entity *releaser = g_hash_table_lookup(by_name, name);
    uint32_t index = allocation->released_argument - 1;
    const Model *known = releaser ? models->bound[releaser->number] : NULL;
    if (known || !strcmp(name, "free"))
        return !known                                           ? FAMILY_MEMORY
               : model_action(known, index).kind == ACTION_DROP ? model_action(known, index).detail
                                                                : FAMILY_ANY;
    /* It may well be given objects whose makers have no attribute. */
    if (releaser && releaser != maker)
        set_action(model_to_fill(models, releaser), index,
                   (Action){.kind = ACTION_DROP, .detail = FAMILY_ANY, .is_deep = true});
    return family_number(models, name, false);
}

static void read_attributes(Models *models, const Entity *function, GHashTable *by_name) {
    const Allocation *allocation = &function->symbol->allocation;
    const char *word = unit_string(function->module->unit, allocation->family);
    Model *model = model_to_fill(models, function);
    if (!model)
        return;
    uint8_t family = !*word                    ? FAMILY_ANY
                     : !strcmp(word, "malloc") ? FAMILY_MEMORY
                                               : family_number(models, word, false);
    for (uint32_t i = 0; i < sizeof allocation->takes * CHAR_BIT; i++) {
        if (allocation->takes >> i & 1)
            set_action(model, i, (Action){.kind = ACTION_DROP, .detail = family, .is_deep = true});
        else if (allocation->holds >> i & 1)
            set_action(model, i, (Action){.kind = ACTION_TAKE});
    }
    if (allocation->releaser.index)
        family = pair_with_releaser(models, function, by_name);
    model->is_owned = (allocation->releaser.index || allocation->returns_owned) &&
                      function_result_type(function)->kind == TYPE_POINTER;
    model->family = allocation->has_more_releasers ? FAMILY_ANY : family;
    model->is_nonnull = allocation->returns_nonnull;
}

static bool speaks_of_ownership(const Entity *entity) {
    const Allocation *allocation = &entity->symbol->allocation;
    return allocation->releaser.index || allocation->returns_owned || allocation->takes ||
           allocation->holds;
}

/* The function as one unit declares it, which may say more than the unit that defines it. */
static Entity as_declared(const Module *module, uint32_t symbol) {
    Entity entity = *module->entities[symbol];
    entity.module = module;
    entity.symbol = &module->unit->symbols[symbol];
    return entity;
}

void declared_by_annotations(Models *models, const Program *program) {
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        for (uint32_t i = 1; module->unit->has_annotations && i < module->unit->symbols_count;
             i++) {
            Entity entity = as_declared(module, i);
            if (entity.symbol->is_function && !models->bound[entity.number] &&
                !models->declared[entity.number])
                models->declared[entity.number] = annotated_model(models, &entity);
        }
    }
}

void declared_by_attributes(Models *models, const Program *program) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (program->entities[i]->symbol->is_function)
            g_hash_table_insert(by_name, (char *)program->entities[i]->name, program->entities[i]);
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        for (uint32_t i = 1; i < module->unit->symbols_count; i++) {
            Entity entity = as_declared(module, i);
            if (speaks_of_ownership(&entity))
                read_attributes(models, &entity, by_name);
        }
    }
}
