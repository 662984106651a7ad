/* Reads every function that names a field, copies its record or allocates one. */
#include "fix/holders.h"

#include "fix/trace.h"
#include "ownership/naming.h"

typedef struct {
    Workshop *workshop;
    Slot slot;
    const Record *record; /* NULL for a global */
    Maker maker;
} Survey;

static bool is_slot(const Survey *survey, const Module *module, PlaceId id) {
    return id.index && unit_place(module->unit, id)->kind != PLACE_INDEX &&
           place_slot(survey->workshop->program, module, id) == survey->slot;
}

static bool names_slot(const Survey *survey, const Entity *function) {
    Rows places = function->body->places;
    for (PlaceId id = {places.first}; id.index < places.first + places.count; id.index++)
        if (is_slot(survey, function->module, id))
            return true;
    return false;
}

static bool is_record(const Survey *survey, const Module *module, PlaceId id) {
    return module->records[unit_place(module->unit, id)->type.index] == survey->record;
}

static bool points_to_record(const Survey *survey, const Module *module, PlaceId id) {
    return id.index && pointee_record(module, unit_place(module->unit, id)->type) == survey->record;
}

static bool copies_record(const Survey *survey, const Module *module, const Statement *statement) {
    if (statement->kind == STATEMENT_COPY && statement->a.kind == OPERAND_PLACE)
        return module->records[statement->a.type.index] == survey->record &&
               !place_variable(module->unit, statement->a.place);
    const Entity *callee = called_entity(module, statement);
    if (!callee || statement->arguments.count < 2 ||
        !has_name_word(callee->name, "memcpy memmove memdup"))
        return false;
    Operand source = call_argument(module->unit, statement, statement->arguments.count - 2);
    return source.kind == OPERAND_PLACE && points_to_record(survey, module, source.place);
}

/* As in `entry->free_value(entry->value);`: each record has its own releaser for the field. */
static bool passes_to_sibling(const Survey *survey, const Module *module, const Statement *call) {
    const Member *hook = call->kind == STATEMENT_CALL && call->a.kind == OPERAND_PLACE
                             ? place_member(module, call->a.place)
                             : NULL;
    Operand first =
        hook && call->arguments.count ? call_argument(module->unit, call, 0) : (Operand){0};
    return first.kind == OPERAND_PLACE && hook->record == survey->record &&
           is_slot(survey, module, first.place);
}

static bool initialises_slot(const Survey *survey, const Entity *function, int depth) {
    if (!function->body)
        return has_name_word(function->name, "memset bzero");
    const Unit *unit = function->module->unit;
    Rows rows = body_statements(unit, function->body);
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++) {
        const Statement *statement = &unit->statements[i];
        const Entity *callee = called_entity(function->module, statement);
        if (is_slot(survey, function->module, statement->target) ||
            (statement->kind == STATEMENT_ZERO &&
             is_record(survey, function->module, statement->target)))
            return true;
        for (uint32_t j = 0; callee && depth && j < statement->arguments.count; j++) {
            Operand argument = call_argument(unit, statement, j);
            if (argument.kind == OPERAND_PLACE &&
                points_to_record(survey, function->module, argument.place) &&
                initialises_slot(survey, callee, depth - 1))
                return true;
        }
    }
    return false;
}

/* A copy of the record shares the field, and a variable or a raw block may leave it without a
 * value. */
static bool keeps_record_sound(const Survey *survey, const Entity *function) {
    const Module *module = function->module;
    Rows rows = body_statements(module->unit, function->body);
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++) {
        const Statement *statement = &module->unit->statements[i];
        const Entity *callee = called_entity(module, statement);
        const Type *made =
            callee ? pointee(callee->module->unit, function_result_type(callee)) : NULL;
        bool is_raw = made && made->kind == TYPE_VOID && !is_zeroing(callee->name) &&
                      infer_result(survey->workshop->inference, callee).role == RESULT_OWNED;
        const Statement *next = i + 1 < rows.first + rows.count ? statement + 1 : statement;
        bool is_unset = statement->kind == STATEMENT_LIVE
                            ? is_record(survey, module, statement->target)
                            : is_raw && (points_to_record(survey, module, statement->target) ||
                                         points_to_record(survey, module, next->target));
        if (copies_record(survey, module, statement) ||
            passes_to_sibling(survey, module, statement) ||
            (is_unset && !initialises_slot(survey, function, 2)))
            return false;
    }
    return true;
}

static bool keeps_place_sound(Survey *survey, const Function *function, PlaceId place) {
    bool is_written = false;
    EACH_ITEM(item, function) {
        if (!item->statement || item->statement->target.index != place.index)
            continue;
        is_written = true;
        const Statement *source = function_source(function, item);
        if (!survey->maker.identity && source->kind == STATEMENT_CALL)
            survey->maker = call_maker(function, source);
    }
    Subject subject;
    if (!subject_of_place(&subject, function, place))
        return !is_written;
    subject_set_owning(&subject, true);
    subject.is_shallow = subject.trusts_unknown_calls = true;
    g_auto(Trace) trace = trace_subject(&subject, NULL);
    bool is_final = is_named_like_destructor(function->entity->name);
    for (uint32_t i = 0; i < function->step_count; i++) {
        uint32_t holds = trace.seen[i].holds;
        bool is_exit = item_is_return(&function->items[function->steps[i].to]);
        if (holds & (HOLDS(FOREIGN) | HOLDS(GIVEN)) ||
            (is_exit && !is_final && holds & HOLDS(RELEASED)))
            return false;
    }
    return !trace.is_unsafe;
}

static bool is_sound(Survey *survey, const Entity *entity) {
    if (survey->record && !keeps_record_sound(survey, entity))
        return false;
    const Function *function =
        names_slot(survey, entity) ? function_of(survey->workshop, entity) : NULL;
    Rows places = function ? function->body->places : (Rows){0};
    for (PlaceId id = {places.first}; id.index < places.first + places.count; id.index++)
        if (is_slot(survey, entity->module, id) && !keeps_place_sound(survey, function, id))
            return false;
    return true;
}

/* Does an initialiser give it a value, or take its address? */
static bool is_initialised(const Survey *survey, const Module *module) {
    const Program *program = survey->workshop->program;
    const Unit *unit = module->unit;
    for (const Initial *initial = unit->initials; initial < unit->initials + unit->initials_count;
         initial++) {
        Operand value = initial->value;
        Slot slot = initial->field.index
                        ? member_slot(module->members[initial->field.index])
                        : global_slot(program, module->entities[initial->symbol.index]);
        if ((slot == survey->slot && value.kind != OPERAND_INTEGER) ||
            (value.kind == OPERAND_SYMBOL &&
             global_slot(program, module->entities[value.symbol.index]) == survey->slot))
            return true;
    }
    return false;
}

static Maker survey_program(Survey survey) {
    const Program *program = survey.workshop->program;
    for (uint32_t i = 0; i < program->module_count; i++)
        if (is_initialised(&survey, &program->modules[i]))
            return (Maker){0};
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (program->entities[i]->body && !is_sound(&survey, program->entities[i]))
            return (Maker){0};
    return survey.maker;
}

Maker sole_holder_maker(const Subject *subject) {
    Workshop *workshop = subject->function->workshop;
    const Record *record = subject->member ? subject->member->record : NULL;
    /* A descriptor of 0 may be one that was never set. */
    if (!subject->slot || subject->type->kind != TYPE_POINTER ||
        (record && (record->type->kind == TYPE_UNION || record->type->is_from_system)))
        return (Maker){0};
    Maker *maker = g_hash_table_lookup(workshop->holders, GUINT_TO_POINTER(subject->slot));
    if (!maker) {
        maker = POOL_NEW(workshop->pool, Maker, 1);
        *maker = survey_program((Survey){workshop, subject->slot, record, {0}});
        g_hash_table_insert(workshop->holders, GUINT_TO_POINTER(subject->slot), maker);
    }
    return *maker;
}
