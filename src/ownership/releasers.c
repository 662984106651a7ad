#include "ownership/releasers.h"

#include "ownership/fates.h"
#include "ownership/table.h"

enum { MOST_RELEASE_PARAMETERS = 3 };

static Effects effects_without_source(const Entity *function, const Model *model) {
    const Unit *unit = function->module->unit;
    const Type *signature = unit_type(unit, function->symbol->type);
    Effects effects = {0};
    for (uint32_t i = 0; model && i < model->parameter_count; i++) {
        ActionKind action = model_action(model, i).kind;
        bool is_field = model_action(model, i).member;
        bool is_deep = model_action(model, i).is_deep && action == ACTION_DROP;
        effects.releases |= action == ACTION_DROP && !model->releases_child ? parameter_bit(i) : 0;
        effects.may_release |=
            action == ACTION_DROP || action == ACTION_TAKE || action == ACTION_LOWER
                ? parameter_bit(i)
                : 0;
        effects.disposes |= action == ACTION_SINK || is_deep || (action == ACTION_CLEAR && is_field)
                                ? parameter_bit(i)
                                : 0;
        effects.holds |= action == ACTION_HOLD ? parameter_bit(i) : 0;
        effects.empties |= action == ACTION_CLEAR && !is_field ? parameter_bit(i) : 0;
        bool is_pointer =
            i < signature->members.count &&
            unit_type(unit, unit->fields[signature->members.first + i].type)->kind == TYPE_POINTER;
        effects.may_keep |= is_pointer && (action == ACTION_ITEM || action == ACTION_ELEMENT ||
                                           action == ACTION_KEEP)
                                ? parameter_bit(i)
                                : 0;
        effects.refills |= (action == ACTION_OUT && !is_field && !model_action(model, i).is_lent) ||
                                   action == ACTION_REGROW
                               ? parameter_bit(i)
                               : 0;
    }
    effects.gives = effects.refills;
    effects.rewrites =
        model && (model->fills || model->clears || model->copies) ? parameter_bit(0) : 0;
    effects.may_allocate = model && model->is_owned;
    effects.may_lend = !effects.may_allocate || model->unless;
    if (!model && is_named_like_release(function->name))
        effects.may_release = effects.disposes = UINT32_MAX;
    effects.drains = effects.disposes;
    if (!model && is_named_like_destructor(function->name) &&
        function_result_type(function)->kind == TYPE_VOID && signature->members.count == 1)
        effects.releases = parameter_bit(0);
    return effects;
}

static Parameters parameters_among(const Sources *sources) {
    Parameters parameters = 0;
    EACH_SOURCE(source, *sources)
        parameters |= source->kind == SOURCE_PARAMETER ? parameter_bit(source->parameter) : 0;
    return parameters;
}

static Parameters parameters_in(const Text *text, const Operand *value) {
    Sources sources;
    sources_of(text, value, &sources);
    return parameters_among(&sources);
}

/* The parameters that the values are addresses of fields of. */
static Parameters wholes_among(const Text *text, const Sources *sources) {
    Parameters wholes = 0;
    EACH_SOURCE(source, *sources) {
        Operand base =
            source->kind == SOURCE_ADDRESS ? text_base(text, source->place) : (Operand){0};
        wholes |= base.kind ? parameters_in(text, &base) : 0;
    }
    return wholes;
}

/* What the place holds may be released. */
static void note_emptied(const Text *text, Effects *effects, PlaceId place) {
    Operand base = text_base(text, place);
    Sources sources;
    sources_of(text, &base, &sources);
    effects->walks |= sources.is_shifted ? parameters_among(&sources) : 0;
    if (text_place(text, place)->kind == PLACE_DEREF)
        effects->empties |= parameters_among(&sources);
    *(place_member(text->module, place) ? &effects->disposes : &effects->drains) |=
        parameters_among(&sources);
}

static void note_argument(const Text *text, Effects *effects, const Effects *callee, Parameters bit,
                          const Operand *value) {
    Sources sources;
    sources_of(text, value, &sources);
    if ((callee->may_keep | callee->may_link) & bit)
        effects->may_link |= wholes_among(text, &sources);
    EACH_SOURCE(source, sources) {
        if (source->kind == SOURCE_PARAMETER) {
            Parameters own = parameter_bit(source->parameter);
            effects->may_release |= callee->may_release & bit ? own : 0;
            effects->may_keep |= callee->may_keep & bit ? own : 0;
            effects->may_link |= callee->may_link & bit ? own : 0;
            effects->fills |= callee->fills & bit ? own : 0;
            effects->hands_out |=
                callee->hands_out & bit && callee->rewrites & bit && !(callee->fills & bit) ? own
                                                                                            : 0;
            effects->rewrites |= callee->rewrites & bit ? own : 0;
            effects->gives |= callee->gives & bit ? own : 0;
            effects->empties |= callee->empties & bit ? own : 0;
            effects->refills |= callee->refills & bit ? own : 0;
            effects->disposes |= callee->disposes & bit ? own : 0;
            effects->drains |= callee->drains & bit ? own : 0;
            Parameters walked =
                sources.is_shifted ? callee->empties | callee->disposes : callee->walks;
            effects->walks |= walked & bit ? own : 0;
        } else if (source->kind == SOURCE_READ && callee->may_release & bit) {
            note_emptied(text, effects, source->place);
        } else if (source->kind == SOURCE_ADDRESS && text_local(text, source->place)) {
            if (callee->empties & bit)
                note_argument(text, effects, &(Effects){.may_release = bit}, bit,
                              &(Operand){OPERAND_PLACE, .place = source->place});
        } else if (source->kind == SOURCE_ADDRESS && (callee->empties | callee->disposes) & bit) {
            note_emptied(text, effects, source->place);
        }
    }
}

static void note_returned_call(const EffectTable *effect_table, const Text *text, Effects *effects,
                               const Statement *call) {
    const Effects *callee = effects_of_call(effect_table, text->module, call);
    effects->may_allocate |= callee->may_allocate;
    effects->may_lend |= callee->may_lend;
    effects->stores_result |= callee->stores_result;
    for (uint32_t i = 0; callee->hands_out && i < call->arguments.count; i++)
        if (callee->hands_out & effects_parameter(text->unit, call, i))
            effects->hands_out |= parameters_in(text, text_argument(text, call, i));
    effects->may_look_up |= callee->may_look_up || callee->returns_stored;
}

/* Such as `stdout`. */
static bool is_system_variable(const Text *text, PlaceId id) {
    const Place *place = text_place(text, id);
    return place->kind == PLACE_GLOBAL &&
           text->module->entities[place->symbol.index]->symbol->is_from_system;
}

/* Does the pointer lead to memory that was there before the function made its result? */
static bool is_older(const Text *text, const Operand *pointer, uint32_t result) {
    Sources sources;
    sources_of(text, pointer, &sources);
    EACH_SOURCE(source, sources) {
        bool is_place = source->kind == SOURCE_READ || source->kind == SOURCE_ADDRESS;
        Operand base = is_place ? text_base(text, source->place) : (Operand){0};
        if (source->kind == SOURCE_PARAMETER ||
            (is_place && (base.kind ? text_variable(text, &base) != result
                                    : text_place(text, source->place)->kind == PLACE_GLOBAL)))
            return true;
    }
    return false;
}

/* `node = table[i] = make();` */
static bool is_chained(const Text *text, const Statement *store, uint32_t variable) {
    const Statement *next = store + 1;
    return next < text->end && next->kind == STATEMENT_COPY &&
           text_local(text, next->target) == variable && next->a.kind == OPERAND_PLACE &&
           store->a.kind == OPERAND_PLACE &&
           (next->a.place.index == store->a.place.index ||
            next->a.place.index == store->target.index);
}

static bool stores_variable(const EffectTable *effect_table, const Text *text, const Statement *at,
                            uint32_t variable) {
    if (at->kind == STATEMENT_COPY) {
        const Place *target = text_place(text, at->target);
        Operand base = text_base(text, at->target);
        return target->kind != PLACE_LOCAL && target->kind != PLACE_DEREF &&
               (text_variable(text, &at->a) == variable || is_chained(text, at, variable)) &&
               (base.kind ? is_older(text, &base, variable) : target->kind == PLACE_GLOBAL);
    }
    bool is_kept = false, has_container = false;
    for (uint32_t i = 0; at->kind == STATEMENT_CALL && i < at->arguments.count; i++) {
        const Operand *value = text_argument(text, at, i);
        const Effects *effects = effects_of_call(effect_table, text->module, at);
        /* A list takes the address of a link, before or after that of its head. */
        bool is_link = text_base_variable(text, text_addressed(text, value)) == variable;
        if (is_link || text_variable(text, value) == variable)
            is_kept |= (i || is_link) && (effects->may_keep | effects->may_link) & parameter_bit(i);
        else if ((!i || is_kept) && text_pointee(text, value->type))
            has_container |= is_older(text, value, variable);
    }
    return is_kept && has_container;
}

static void note_result(const EffectTable *effect_table, const Text *text, Effects *effects,
                        const Statement *statement) {
    Sources sources;
    sources_assigned(text, statement, &sources);
    EACH_SOURCE(source, sources) {
        if (source->kind == SOURCE_CALL)
            note_returned_call(effect_table, text, effects, source->call);
        effects->may_lend |= source->kind != SOURCE_CALL;
        effects->returns_stored |= source->kind == SOURCE_READ;
        effects->may_look_up |=
            source->kind == SOURCE_READ && is_system_variable(text, source->place);
    }
    uint32_t variable = statement->kind == STATEMENT_COPY ? text_variable(text, &statement->a) : 0;
    for (const Statement *at = text->first;
         variable && effects->may_allocate && !effects->stores_result && at < statement; at++)
        effects->stores_result = stores_variable(effect_table, text, at, variable);
}

static bool is_allocation(const EffectTable *effect_table, const Text *text,
                          const Statement *statement) {
    Sources sources;
    sources_assigned(text, statement, &sources);
    EACH_SOURCE(source, sources)
        if (source->kind == SOURCE_CALL &&
            effects_of_call(effect_table, text->module, source->call)->may_allocate)
            return true;
    return false;
}

static bool is_allocated_size(const EffectTable *effect_table, const Text *text,
                              uint32_t variable) {
    for (const Statement *call = text->first; variable && call < text->end; call++)
        for (uint32_t i = 0; call->kind == STATEMENT_CALL && i < call->arguments.count; i++)
            if (text_variable(text, text_argument(text, call, i)) == variable &&
                effects_of_call(effect_table, text->module, call)->may_allocate &&
                text_argument(text, call, i)->type.index &&
                unit_type(text->unit, text_argument(text, call, i)->type)->size == sizeof(size_t))
                return true;
    return false;
}

static void note_status(const EffectTable *effect_table, const Text *text, Effects *effects,
                        const Statement *statement) {
    uint32_t variable = statement->kind == STATEMENT_CALL ? 0 : text_variable(text, &statement->a);
    effects->returns_size |=
        text_is_named(text, variable) && is_allocated_size(effect_table, text, variable);
    for (uint32_t row = text->last_assignment[variable];; row = text->earlier_assignment[row]) {
        const Statement *at = row ? &text->first[row - 1] : statement;
        effects->returns_one |=
            (at->kind == STATEMENT_COPY && at->a.kind == OPERAND_INTEGER && at->a.integer == 1) ||
            (at->kind == STATEMENT_BINARY && at->operation >= OPERATOR_EQUAL) ||
            (at->kind == STATEMENT_CALL && !row &&
             effects_of_call(effect_table, text->module, at)->returns_one);
        if (!row)
            return;
    }
}

static void note_handed_out(const Text *text, Effects *effects, const Statement *statement) {
    Sources sources;
    sources_assigned(text, statement, &sources);
    EACH_SOURCE(source, sources) {
        Operand from = source->kind == SOURCE_READ ? text_base(text, source->place) : (Operand){0};
        effects->hands_out |= from.kind ? parameters_in(text, &from) : 0;
    }
}

static void note_assignment(const EffectTable *effect_table, const Text *text, Effects *effects,
                            const Statement *statement) {
    const Place *target = text_place(text, statement->target);
    Operand base = text_base(text, statement->target);
    bool is_result = target->kind == PLACE_LOCAL && target->local.index == RESULT_LOCAL;
    const Type *type = unit_type(text->unit, target->type);
    if (is_result && type->kind <= TYPE_INTEGER)
        note_status(effect_table, text, effects, statement);
    if (base.kind && type->kind >= TYPE_POINTER && target->kind != PLACE_INDEX)
        effects->rewrites |= parameters_in(text, &base);
    if (type->kind >= TYPE_POINTER && (is_result || target->kind != PLACE_LOCAL))
        note_handed_out(text, effects, statement);
    if (type->kind != TYPE_POINTER || statement->a.kind == OPERAND_INTEGER)
        return;
    if (is_result)
        note_result(effect_table, text, effects, statement);
    if (base.kind && target->kind != PLACE_INDEX && is_allocation(effect_table, text, statement))
        *(target->kind == PLACE_FIELD ? &effects->fills : &effects->gives) |=
            parameters_in(text, &base);
    if (target->kind == PLACE_DEREF && !effects_stores_null(effect_table, text, statement))
        effects->refills |= parameters_in(text, &base);
    if (target->kind != PLACE_LOCAL && statement->kind != STATEMENT_CALL) {
        Sources stored = {.count = 1, .at = {{SOURCE_ADDRESS, .place = statement->a.place}}};
        if (statement->kind != STATEMENT_ADDRESS || statement->a.kind != OPERAND_PLACE)
            sources_of(text, &statement->a, &stored);
        effects->may_link |=
            wholes_among(text, &stored) & ~(base.kind ? parameters_in(text, &base) : 0);
    }
    if (statement->kind != STATEMENT_COPY || statement->a.kind != OPERAND_PLACE)
        return;
    if (target->kind != PLACE_LOCAL && (target->kind != PLACE_DEREF || !parameters_in(text, &base)))
        effects->may_keep |= parameters_in(text, &statement->a);
    /* `*link = node` puts it in a tree or a list, wherever the caller has found its place. */
    else if (target->kind == PLACE_DEREF &&
             record_is_node(pointee_record(text->module, target->type)))
        effects->may_link |= parameters_in(text, &statement->a);
    base = text_base(text, statement->a.place);
    if (text_place(text, statement->a.place)->kind == PLACE_DEREF)
        effects->may_take |= parameters_in(text, &base);
}

static void read_function(const EffectTable *effect_table, const Text *text, Effects *effects) {
    bool returns_pointer = function_result_type(text->function)->kind == TYPE_POINTER;
    effects->returns_null = returns_pointer;
    for (const Statement *statement = text->first; statement < text->end; statement++) {
        if (statement->target.index && text_place(text, statement->target)->kind == PLACE_LOCAL &&
            !text_local(text, statement->target))
            effects->returns_null &= effects_stores_null(effect_table, text, statement);
        if (statement->target.index && statement->kind <= STATEMENT_CALL)
            note_assignment(effect_table, text, effects, statement);
        if (statement->kind != STATEMENT_CALL)
            continue;
        const Effects *callee = effects_of_call(effect_table, text->module, statement);
        Parameters touched = callee->may_release | callee->empties | callee->refills |
                             callee->disposes | callee->drains | callee->may_keep |
                             callee->may_link | callee->fills | callee->rewrites | callee->gives;
        for (uint32_t i = 0; touched && i < statement->arguments.count; i++) {
            Parameters bit = effects_parameter(text->unit, statement, i);
            if (touched & bit)
                note_argument(text, effects, callee, bit, text_argument(text, statement, i));
        }
    }
    effects->returns_stored &= !effects->may_allocate; /* from a free list */
    /* One that hands back a pointer resizes, or frees only when it fails. */
    uint32_t count = text->body->parameter_count;
    if ((returns_pointer && !effects->returns_null) || count > MOST_RELEASE_PARAMETERS)
        return;
    bool is_named = is_named_like_release(text->function->name);
    for (uint32_t i = 0; i < count; i++) {
        bool releases = effects->may_release & parameter_bit(i) &&
                        (is_named || fates_after(effect_table, text, NULL, FIRST_PARAMETER + i) ==
                                         FATE_RELEASED);
        if (releases)
            effects->empties &= ~parameter_bit(i);
        if (releases || (is_named && effects->empties & parameter_bit(i)))
            effects->releases |= parameter_bit(i);
    }
}

/* Such as `void gfree(void *p) { free(p); }`. */
static bool is_plain_release(const Entity *function) {
    const Unit *unit = function->module->unit;
    const Body *body = function->body;
    return body->parameter_count == 1 && body->blocks.count == 1 &&
           body_statements(unit, body).count == 1;
}

/* A hook that is ever `free` is for releasing, whatever else it is set to. */
static Effects effects_of_choice(const EffectTable *effect_table, const Routine *choice) {
    Effects effects = {0};
    Parameters by_all = UINT32_MAX;
    for (uint32_t i = 0; i < choice->targets.count; i++) {
        const Entity *function = choice->targets.functions[i];
        const Effects *target = &effect_table->of_entity[function->number];
        effects.may_release |= target->may_release;
        effects.may_allocate |= target->may_allocate;
        effects.makes |= target->may_allocate && !function->body;
        effects.may_keep |= target->may_keep;
        effects.may_link |= target->may_link;
        effects.may_lend |= target->may_lend;
        effects.returns_one |= target->returns_one;
        effects.gives |= target->gives;
        effects.empties |= target->empties;
        effects.refills |= target->refills;
        effects.disposes |= target->disposes;
        effects.drains |= target->drains;
        effects.walks |= target->walks;
        effects.releases |= function->body && !is_plain_release(function) ? 0 : target->releases;
        by_all &= target->releases;
    }
    effects.releases |= by_all;
    return effects;
}

void releasers_find(EffectTable *effect_table, const Model *const *model_of) {
    const CallGraph *graph = effect_table->graph;
    for (uint32_t i = 0; i < graph->program->entity_count; i++) {
        const Entity *entity = graph->program->entities[i];
        if (model_of[i] || (entity->symbol->is_function && !graph->by_entity[i]))
            effect_table->of_entity[i] = effects_without_source(entity, model_of[i]);
    }
    /* Callees come first, except in a cycle, which is read again with all that leads to it. */
    for (int pass = 0; pass < 3; pass++) {
        for (uint32_t i = 0; i < graph->routine_count; i++) {
            const Routine *routine = graph->routines[i];
            if (!routine->function)
                effect_table->of_choice[i] = effects_of_choice(effect_table, routine);
            else if (!model_of[routine->function->number])
                read_function(effect_table, &effect_table->texts[i],
                              &effect_table->of_entity[routine->function->number]);
        }
    }
}
