#include "ownership/values.h"

enum { DEEPEST_COPY = 6 };

struct Values {
    ValueSet *sets;            /* the slots, then each routine's parameters */
    uint32_t *first_parameter; /* by routine: a row of `sets` */
};

typedef struct {
    uint32_t from, to;
} Flow;

typedef struct {
    Values *values;
    const CallGraph *graph;
    const Routine *routine;
    const Text *text;
    bool *is_addressed; /* by local */
    GArray *flows;
} Finder;

static bool add_value(ValueSet *set, int64_t value) {
    for (int i = 0; i < set->count; i++)
        if (set->at[i] == value)
            return false;
    if (set->is_open)
        return false;
    if (set->count == MOST_VALUES)
        set->is_open = true;
    else
        set->at[set->count++] = value;
    return true;
}

static void add_operand(const Finder *finder, uint32_t to, const Operand *value, int depth);

static void add_assignment(const Finder *finder, uint32_t to, const Statement *statement,
                           int depth) {
    if (statement->kind <= STATEMENT_CONVERT && depth < DEEPEST_COPY)
        add_operand(finder, to, &statement->a, depth + 1);
    else if (statement->kind == STATEMENT_ADDRESS)
        add_value(&finder->values->sets[to], SOME_ADDRESS);
    else
        finder->values->sets[to].is_open = true;
}

static void add_operand(const Finder *finder, uint32_t to, const Operand *value, int depth) {
    ValueSet *set = &finder->values->sets[to];
    const Text *text = finder->text;
    if (set->is_open)
        return;
    if (value->kind != OPERAND_PLACE) {
        set->is_open |= value->kind == OPERAND_UNKNOWN;
        add_value(set, value->kind == OPERAND_INTEGER ? value->integer : SOME_ADDRESS);
        return;
    }
    uint32_t local = text_local(text, value->place);
    if (!local || finder->is_addressed[local]) {
        set->is_open = true;
        return;
    }
    if (local - FIRST_PARAMETER < text->body->parameter_count) {
        Flow flow = {
            finder->values->first_parameter[finder->routine->number] + local - FIRST_PARAMETER, to};
        g_array_append_val(finder->flows, flow);
    }
    for (uint32_t row = text->last_assignment[local]; row && !set->is_open;
         row = text->earlier_assignment[row])
        add_assignment(finder, to, &text->first[row - 1], depth);
}

static void read_routine(Finder *finder) {
    const Text *text = finder->text;
    const Program *program = finder->graph->program;
    g_autofree bool *is_addressed = finder->is_addressed = g_new0(bool, text->body->locals.count);
    for (const Statement *at = text->first; at < text->end; at++) {
        if (at->kind != STATEMENT_ADDRESS || at->a.kind != OPERAND_PLACE)
            continue;
        is_addressed[text_local(text, at->a.place)] = true;
        finder->values->sets[place_slot(program, text->module, at->a.place)].is_open = true;
    }
    for (const Statement *at = text->first; at < text->end; at++) {
        if (at->target.index && at->kind < STATEMENT_LIVE)
            add_assignment(finder, place_slot(program, text->module, at->target), at, 0);
        const Routine *callee =
            called_entity(text->module, at) ? calls_callee(finder->graph, text->module, at) : NULL;
        for (uint32_t i = 0;
             callee && i < MIN(at->arguments.count, callee->function->body->parameter_count); i++)
            add_operand(finder, finder->values->first_parameter[callee->number] + i,
                        text_argument(text, at, i), 0);
    }
}

/* The IR lists no numbers of a static record, and other code may fill in a library's. */
static void open_record(Values *values, const Module *module, TypeId type) {
    while (unit_type(module->unit, type)->kind == TYPE_ARRAY)
        type = unit_type(module->unit, type)->target;
    const Record *record = module->records[type.index];
    for (uint32_t i = 0; record && i < record->member_count; i++) {
        values->sets[member_slot(&record->members[i])].is_open = true;
        open_record(values, record->members[i].module, record->members[i].field->type);
    }
}

static void read_variables(Values *values, const Program *program) {
    g_autofree bool *has_initial = g_new0(bool, program->entity_count);
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        for (const Initial *at = module->unit->initials;
             at < module->unit->initials + module->unit->initials_count; at++) {
            const Entity *global = module->entities[at->symbol.index];
            has_initial[global->number] = true;
            add_value(&values->sets[global_slot(program, global)],
                      at->value.kind == OPERAND_INTEGER ? at->value.integer : SOME_ADDRESS);
            if (at->value.kind == OPERAND_SYMBOL)
                values->sets[global_slot(program, module->entities[at->value.symbol.index])]
                    .is_open = true;
        }
    }
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *global = program->entities[i];
        ValueSet *set = &values->sets[global_slot(program, global)];
        set->is_open |= !global->symbol->is_defined ||
                        unit_type(global->module->unit, global->symbol->type)->kind > TYPE_POINTER;
        if (!has_initial[i])
            add_value(set, 0);
        open_record(values, global->module, global->symbol->type);
    }
    for (uint32_t i = 0; i < program->member_count; i++) {
        const Member *member = program->members[i];
        values->sets[member_slot(member)].is_open |= member->record->type->is_from_system ||
                                                     member->record->type->kind == TYPE_UNION ||
                                                     member_type(member)->kind > TYPE_INTEGER;
    }
}

static void propagate(Values *values, const GArray *flows) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint i = 0; i < flows->len; i++) {
            Flow flow = g_array_index(flows, Flow, i);
            ValueSet *from = &values->sets[flow.from], *to = &values->sets[flow.to];
            has_grown |= from->is_open && !to->is_open;
            to->is_open |= from->is_open;
            for (int j = 0; j < from->count; j++)
                has_grown |= add_value(to, from->at[j]);
        }
    }
}

const Values *values_find(const EffectTable *effects, Pool *pool) {
    const CallGraph *graph = effects->graph;
    Values *values = POOL_NEW(pool, Values, 1);
    values->first_parameter = POOL_NEW(pool, uint32_t, graph->routine_count);
    uint32_t count = slot_count(graph->program);
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        values->first_parameter[i] = count;
        count +=
            graph->routines[i]->function ? graph->routines[i]->function->body->parameter_count : 0;
    }
    values->sets = POOL_NEW(pool, ValueSet, count);
    values->sets[0].is_open = true;
    read_variables(values, graph->program);
    g_autoptr(GArray) flows = g_array_new(false, false, sizeof(Flow));
    Finder finder = {values, graph, .flows = flows};
    for (uint32_t i = graph->routine_count; i--;) {
        const Routine *routine = finder.routine = graph->routines[i];
        finder.text = &effects->texts[i];
        if (!routine->function)
            continue;
        for (uint32_t j = 0; j < routine->function->body->parameter_count; j++)
            values->sets[values->first_parameter[i] + j].is_open |=
                routine->is_address_taken || !routine->caller_count ||
                !(routine->function->symbol->is_internal || graph->is_closed);
        if (!graph->is_closed || routine->caller_count || routine->is_address_taken ||
            function_is_main(routine->function))
            read_routine(&finder);
    }
    propagate(values, flows);
    return values;
}

const ValueSet *values_of_slot(const Values *values, Slot slot) {
    return &values->sets[slot];
}

const ValueSet *values_of_parameter(const Values *values, const Routine *routine, uint32_t index) {
    return &values->sets[values->first_parameter[routine->number] + index];
}
