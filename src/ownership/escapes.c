#include "ownership/escapes.h"

/* A parameter escapes if the one that it is passed for does. */
typedef struct {
    const Effects *callee;
    Effects *caller;
    Parameters theirs, ours;
} Passing;

typedef struct {
    EffectTable *table;
    const Text *text;
    Effects *effects;
    Parameters *points_to; /* by local: the parameters that it may point into */
    GArray *passings;
} Finder;

static bool is_read_only(const Unit *unit, TypeId id) {
    const Type *type = unit_type(unit, id);
    return type->kind == TYPE_POINTER && unit_type(unit, type->target)->is_const;
}

/* A container takes its values as `const void *`. Bytes that are only read come with their size. */
static bool is_stored_value(const Entity *function, uint32_t index) {
    const Unit *unit = function->module->unit;
    Rows parameters = unit_type(unit, function->symbol->type)->members;
    const Field *parameter = &unit->fields[parameters.first + index];
    return index && unit_type(unit, unit_type(unit, parameter->type)->target)->kind == TYPE_VOID &&
           (index + 1 == parameters.count ||
            unit_type(unit, parameter[1].type)->kind != TYPE_INTEGER);
}

static bool action_keeps(ActionKind kind) {
    return kind == ACTION_KEEP || kind == ACTION_DROP || kind == ACTION_TAKE ||
           kind == ACTION_RESIZE || kind == ACTION_SHARE || kind == ACTION_HOLD ||
           kind == ACTION_ITEM || kind == ACTION_ELEMENT || kind == ACTION_RETAIN ||
           kind == ACTION_FORMAT;
}

static void read_declaration(Effects *effects, const Entity *function, const Model *model) {
    const Unit *unit = function->module->unit;
    Rows parameters = unit_type(unit, function->symbol->type)->members;
    for (uint32_t i = 0; i <= parameters.count; i++) {
        Parameters bit = i < parameters.count ? parameter_bit(i)
                         : parameters.count   ? EXTRA_ARGUMENTS
                                              : UINT32_MAX;
        bool keeps = model ? action_keeps(model_action(model, i).kind)
                     : i < parameters.count
                         ? !is_read_only(unit, unit->fields[parameters.first + i].type) ||
                               is_stored_value(function, i)
                         : !function->symbol->takes_format;
        for (const Model *each = model ? model->cases : NULL; each; each = each->next_case)
            keeps |= action_keeps(model_action(each, i).kind);
        effects->escapes |= keeps ? bit : 0;
    }
    for (uint32_t i = 0; model && i < model->parameter_count; i++)
        if (model_action(model, i).kind == ACTION_PUT)
            effects->escapes |= parameter_bit(model_action(model, i).detail - 1U);
    unsigned lender = model ? model->same ?: model->from ?: model->unless : 0;
    effects->returns = lender ? parameter_bit(lender - 1) : 0;
}

/* The parameters that a place lies within. */
static Parameters within(const Finder *finder, PlaceId id) {
    Operand base = text_base(finder->text, id);
    return base.kind ? finder->points_to[text_local(finder->text, base.place)] : 0;
}

/* A local record counts as all that is stored in it. */
static uint32_t variable_of(const Text *text, PlaceId id) {
    while (text_place(text, id)->kind >= PLACE_FIELD)
        id = text_place(text, id)->base;
    return text_local(text, id);
}

static Parameters value_of(const Finder *finder, const Operand *value) {
    return value->kind == OPERAND_PLACE ? finder->points_to[variable_of(finder->text, value->place)]
                                        : 0;
}

static Parameters result_of(const Finder *finder, const Statement *statement) {
    const Text *text = finder->text;
    if (statement->kind == STATEMENT_ADDRESS && statement->a.kind == OPERAND_PLACE)
        return within(finder, statement->a.place) | value_of(finder, &statement->a);
    if (statement->kind == STATEMENT_BINARY)
        return statement_measures(text, statement)
                   ? 0
                   : value_of(finder, &statement->a) | value_of(finder, &statement->b);
    if (statement->kind == STATEMENT_VA_ARG)
        return EXTRA_ARGUMENTS;
    if (statement->kind != STATEMENT_CALL)
        return value_of(finder, &statement->a);
    Parameters returned = effects_of_call(finder->table, text->module, statement)->returns,
               result = 0;
    for (uint32_t i = 0; returned && i < statement->arguments.count; i++)
        if (returned & effects_parameter(text->unit, statement, i))
            result |= value_of(finder, text_argument(text, statement, i));
    return result;
}

static void follow_variables(const Finder *finder) {
    const Text *text = finder->text;
    for (uint32_t i = 0; i < text->body->parameter_count; i++)
        if (text_pointee(text,
                         body_local(text->unit, text->body, (LocalId){FIRST_PARAMETER + i})->type))
            finder->points_to[FIRST_PARAMETER + i] = parameter_bit(i);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const Statement *at = text->first; at < text->end; at++) {
            uint32_t variable =
                at->target.index && at->kind < STATEMENT_LIVE ? variable_of(text, at->target) : 0;
            Parameters more = variable ? result_of(finder, at) & ~finder->points_to[variable] : 0;
            finder->points_to[variable] |= more;
            has_grown |= more != 0;
        }
    }
}

static void note_call(const Finder *finder, const Statement *call) {
    const Text *text = finder->text;
    const Effects *callee = effects_of_call(finder->table, text->module, call);
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Operand *value = text_argument(text, call, i);
        Parameters ours = value_of(finder, value);
        /* Behind a pointer there are more targets than can run, but each keeps its promise. */
        if (!ours || (call->a.kind != OPERAND_SYMBOL && is_read_only(text->unit, value->type)))
            continue;
        PlaceId addressed = text_addressed(text, value);
        if (call->kind == STATEMENT_OPAQUE || (addressed.index && variable_of(text, addressed)))
            finder->effects->escapes |= ours;
        Passing passing = {callee, finder->effects, effects_parameter(text->unit, call, i), ours};
        g_array_append_val(finder->passings, passing);
    }
}

static void read_body(Finder *finder) {
    const Text *text = finder->text;
    g_autofree Parameters *points_to = finder->points_to =
        g_new0(Parameters, text->body->locals.count);
    follow_variables(finder);
    for (const Statement *at = text->first; at < text->end; at++) {
        if (at->kind == STATEMENT_CALL || at->kind == STATEMENT_OPAQUE)
            note_call(finder, at);
        if (at->kind == STATEMENT_VA_START)
            finder->effects->escapes |= EXTRA_ARGUMENTS;
        if (!at->target.index || at->kind >= STATEMENT_LIVE || variable_of(text, at->target))
            continue;
        const Place *target = text_place(text, at->target);
        if (target->kind == PLACE_LOCAL)
            finder->effects->returns |= result_of(finder, at);
        else /* a record may point into itself */
            finder->effects->escapes |=
                result_of(finder, at) &
                ~(target->kind == PLACE_FIELD ? within(finder, at->target) : 0);
    }
}

static void read_choice(const Finder *finder, const Routine *choice) {
    Effects *effects = &finder->table->of_choice[choice->number];
    effects->escapes = choice->targets.is_open ? UINT32_MAX : 0;
    for (uint32_t i = 0; i < choice->targets.count; i++) {
        const Effects *target = &finder->table->of_entity[choice->targets.functions[i]->number];
        effects->returns |= target->returns;
        Passing passing = {target, effects, 0, 0};
        g_array_append_val(finder->passings, passing);
    }
}

void escapes_find(EffectTable *effect_table, const Model *const *model_of) {
    const CallGraph *graph = effect_table->graph;
    for (uint32_t i = 0; i < graph->program->entity_count; i++)
        if (graph->program->entities[i]->symbol->is_function &&
            (model_of[i] || !graph->by_entity[i]))
            read_declaration(&effect_table->of_entity[i], graph->program->entities[i], model_of[i]);
    g_autoptr(GArray) passings = g_array_new(false, false, sizeof(Passing));
    Finder finder = {effect_table, .passings = passings};
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        const Entity *function = graph->routines[i]->function;
        finder.text = &effect_table->texts[i];
        finder.effects = function ? &effect_table->of_entity[function->number] : NULL;
        if (!function)
            read_choice(&finder, graph->routines[i]);
        else if (!model_of[function->number])
            read_body(&finder);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint i = 0; i < passings->len; i++) {
            Passing at = g_array_index(passings, Passing, i);
            Parameters more = !at.theirs                       ? at.callee->escapes
                              : at.callee->escapes & at.theirs ? at.ours
                                                               : 0;
            has_grown |= (more & ~at.caller->escapes) != 0;
            at.caller->escapes |= more;
        }
    }
}
