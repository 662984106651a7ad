#include "ownership/usage.h"

#include "base/pool.h"
#include "ownership/rules.h"

enum { LARGEST_HANDLE = 32 };

typedef enum {
    SIGN_WRITTEN = 1,
    SIGN_COMPUTED = 2, /* given something other than a constant or a step of one */
    SIGN_GUARDS = 4,   /* lowered, then tested for its last step */
    SIGN_RAISED = 8,
    SIGN_STARTS_AT_ONE = 16,
    SIGN_REFILLED =
        32, /* a global record: a pointer in it is assigned, or a call gets its address */
} Sign;

typedef struct {
    const Program *program;
    Usage *usage;
    uint8_t *signs; /* by slot */
    bool *lowers;   /* by routine: it or a callee lowers a count */
    const Module *module;
    const Body *body;
    int8_t *steps;    /* by local: how it differs from that field */
    PlaceId *origins; /* by local: the field that it was last loaded from or computed from */
} Survey;

static const Place *place_at(const Survey *survey, PlaceId id) {
    return unit_place(survey->module->unit, id);
}

/* The field whose value an operand has, looking through the temporaries of `x--` and atomics. */
static PlaceId origin(const Survey *survey, const Operand *value) {
    if (value->kind != OPERAND_PLACE)
        return (PlaceId){0};
    const Place *place = place_at(survey, value->place);
    return place->kind == PLACE_LOCAL ? survey->origins[place->local.index] : value->place;
}

/* `*t`, where `t = &x->count`, is `x->count`. */
static PlaceId through_address(const Survey *survey, PlaceId id) {
    const Place *place = place_at(survey, id);
    if (!id.index || place->kind != PLACE_DEREF ||
        place_at(survey, place->base)->kind != PLACE_LOCAL)
        return id;
    PlaceId addressed = survey->origins[place_at(survey, place->base)->local.index];
    bool is_integer =
        unit_type(survey->module->unit, place_at(survey, addressed)->type)->kind == TYPE_INTEGER;
    return addressed.index && is_integer ? addressed : id;
}

static Slot slot_of(const Survey *survey, PlaceId id) {
    return id.index ? place_slot(survey->program, survey->module, through_address(survey, id)) : 0;
}

/* By how much, if one, does the statement's result differ from its first operand's origin? */
static int step_of(const Survey *survey, const Statement *statement) {
    const Place *source =
        statement->a.kind == OPERAND_PLACE ? place_at(survey, statement->a.place) : NULL;
    if (statement->kind <= STATEMENT_CONVERT)
        return source && source->kind == PLACE_LOCAL ? survey->steps[source->local.index] : 0;
    if (statement->kind != STATEMENT_BINARY || statement->b.kind != OPERAND_INTEGER ||
        statement->operation > OPERATOR_SUBTRACT)
        return 0;
    int64_t amount = statement->b.integer == UINT32_MAX ? -1 : statement->b.integer;
    if (amount != 1 && amount != -1)
        return 0;
    return statement->operation == OPERATOR_ADD ? (int)amount : (int)-amount;
}

static PlaceId object_of(const Survey *survey, PlaceId id) {
    while (id.index && place_at(survey, id)->kind == PLACE_FIELD)
        id = place_at(survey, id)->base;
    return id.index && place_at(survey, id)->kind == PLACE_DEREF ? place_at(survey, id)->base
                                                                 : (PlaceId){0};
}

/* Is the place, or a local made from it, passed down to a function that could be a deallocator? */
static bool may_be_freed(const Module *module, const Body *body, PlaceId object, int depth) {
    enum { DEEPEST_CALL = 5 };
    const Unit *unit = module->unit;
    Rows rows = body_statements(unit, body);
    PlaceId derived = object;
    for (const Statement *statement = &unit->statements[rows.first];
         statement < &unit->statements[rows.first + rows.count]; statement++) {
        if (statement->kind != STATEMENT_CALL && statement->kind != STATEMENT_BINARY &&
            statement->a.kind == OPERAND_PLACE &&
            (statement->a.place.index == object.index || statement->a.place.index == derived.index))
            derived = statement->target;
        for (uint32_t i = 0; statement->kind == STATEMENT_CALL && i < statement->arguments.count;
             i++) {
            const Operand *argument = &unit->arguments[statement->arguments.first + i].value;
            if (argument->kind != OPERAND_PLACE ||
                (argument->place.index != object.index && argument->place.index != derived.index))
                continue;
            const Entity *callee = called_entity(module, statement);
            if (!callee || !callee->body) {
                if (!callee || (!statement->target.index && statement->arguments.count <= 2 &&
                                !callee->symbol->takes_format))
                    return true;
                continue;
            }
            const Unit *theirs = callee->module->unit;
            for (uint32_t j = callee->body->places.first;
                 depth < DEEPEST_CALL &&
                 j < callee->body->places.first + callee->body->places.count;
                 j++)
                if (theirs->places[j].kind == PLACE_LOCAL &&
                    theirs->places[j].local.index == FIRST_PARAMETER + i &&
                    i < callee->body->parameter_count &&
                    may_be_freed(callee->module, callee->body, (PlaceId){j},
                                 depth + 1 + (int)(statement->arguments.count > 2)))
                    return true;
        }
    }
    return false;
}

static bool tests_last_step(const Survey *survey, const Operand *a, const Operand *b, Slot slot) {
    return b->kind == OPERAND_INTEGER && (b->integer == 0 || b->integer == 1) &&
           slot_of(survey, origin(survey, a)) == slot;
}

/* Is the lowered field tested where the answer decides the object's fate? Only the few blocks of a
 * release function are searched: a long function that counts down does something else. */
static bool guards_object(const Survey *survey, PlaceId lowered) {
    enum { LONGEST_RELEASE = 80, LONGEST_PREDICATE = 8 };
    const Unit *unit = survey->module->unit;
    const Body *body = survey->body;
    Slot slot = slot_of(survey, lowered);
    if (body->blocks.count > LONGEST_RELEASE)
        return false;
    bool is_tested = false, has_calls = false;
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        const Block *block = &unit->blocks[body->blocks.first + i];
        is_tested |=
            block->exit == EXIT_BRANCH && tests_last_step(survey, &block->a, &block->b, slot);
        for (uint32_t j = 0; j < block->statements.count; j++) {
            const Statement *statement = &unit->statements[block->statements.first + j];
            has_calls |= statement->kind == STATEMENT_CALL && block->exit != EXIT_NEVER;
            is_tested |= statement->kind == STATEMENT_BINARY &&
                         statement->operation >= OPERATOR_EQUAL &&
                         tests_last_step(survey, &statement->a, &statement->b, slot);
        }
    }
    bool is_predicate =
        !has_calls && body->blocks.count <= LONGEST_PREDICATE && body->parameter_count == 1 &&
        unit_type(unit, body_local(unit, body, (LocalId){RESULT_LOCAL})->type)->kind != TYPE_VOID &&
        place_member(survey->module, through_address(survey, lowered))->record->member_count == 1;
    PlaceId object = object_of(survey, through_address(survey, lowered));
    return is_tested &&
           (is_predicate || (object.index && may_be_freed(survey->module, body, object, 0)));
}

static bool is_link_pointer(const Member *member) {
    return member && pointee_record(member->module, member->field->type) == member->record;
}

static void note_link_use(SlotUsage *usage, LinkUse use) {
    for (uint32_t i = 0; i < MIN(usage->link_use_count, MOST_LINK_USES); i++)
        if (usage->link_uses[i].function == use.function &&
            usage->link_uses[i].argument == use.argument)
            return;
    if (use.function && usage->link_use_count < MOST_LINK_USES)
        usage->link_uses[usage->link_use_count++] = use;
    else
        usage->link_use_count = MOST_LINK_USES + 1;
}

/* The usage of a place that is an embedded link; else NULL. */
static SlotUsage *link_at(const Survey *survey, PlaceId id) {
    const Member *member =
        place_at(survey, id)->kind == PLACE_FIELD ? place_member(survey->module, id) : NULL;
    const Record *record = member ? member_record(member) : NULL;
    for (uint32_t i = 0; record && i < record->member_count; i++)
        if (is_link_pointer(&record->members[i]))
            return &survey->usage->slots[member_slot(member)];
    return NULL;
}

static void survey_links(const Survey *survey, const Statement *statement) {
    const Unit *unit = survey->module->unit;
    for (uint32_t i = 0; statement->kind == STATEMENT_CALL && i < statement->arguments.count; i++) {
        PlaceId id = origin(survey, &unit->arguments[statement->arguments.first + i].value);
        SlotUsage *link = id.index ? link_at(survey, id) : NULL;
        if (link)
            note_link_use(link, (LinkUse){called_entity(survey->module, statement), i});
    }
    /* A macro works on the link's pointers directly. */
    PlaceId places[] = {statement->target,
                        statement->a.kind == OPERAND_PLACE ? statement->a.place : (PlaceId){0}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const Place *place = place_at(survey, places[i]);
        SlotUsage *link =
            place->kind == PLACE_FIELD && is_link_pointer(place_member(survey->module, places[i]))
                ? link_at(survey, place->base)
                : NULL;
        if (link)
            note_link_use(link, (LinkUse){0});
    }
}

static void note_refilled(Survey *survey, PlaceId id) {
    if (!id.index ||
        unit_type(survey->module->unit, place_at(survey, id)->type)->kind < TYPE_POINTER)
        return;
    while (place_at(survey, id)->kind == PLACE_FIELD)
        id = place_at(survey, id)->base;
    if (place_at(survey, id)->kind == PLACE_GLOBAL)
        survey->signs[slot_of(survey, id)] |= SIGN_REFILLED;
}

static void survey_refills(Survey *survey, const Statement *statement) {
    if (statement->kind < STATEMENT_LIVE)
        note_refilled(survey, statement->target);
    for (uint32_t i = 0; statement->kind == STATEMENT_CALL && i < statement->arguments.count; i++) {
        const Operand *value =
            &survey->module->unit->arguments[statement->arguments.first + i].value;
        PlaceId source = origin(survey, value);
        if (value->kind == OPERAND_SYMBOL)
            survey->signs[global_slot(
                survey->program, survey->module->entities[value->symbol.index])] |= SIGN_REFILLED;
        else if (source.index && unit_type(survey->module->unit, value->type)->target.index ==
                                     place_at(survey, source)->type.index)
            note_refilled(survey, source);
    }
}

static void survey_statement(Survey *survey, const Statement *statement, GArray *lowered) {
    survey_refills(survey, statement);
    survey_links(survey, statement);
    if (statement->kind == STATEMENT_ADDRESS && statement->a.kind == OPERAND_PLACE)
        survey->signs[slot_of(survey, statement->a.place)] |= SIGN_WRITTEN;
    if (!statement->target.index || statement->kind >= STATEMENT_LIVE)
        return;
    const Place *target = place_at(survey, statement->target);
    if (target->kind == PLACE_LOCAL) {
        bool follows =
            statement->kind <= STATEMENT_ADDRESS ||
            (statement->kind == STATEMENT_BINARY && statement->operation <= OPERATOR_SUBTRACT &&
             statement->b.kind == OPERAND_INTEGER);
        survey->steps[target->local.index] = (int8_t)step_of(survey, statement);
        survey->origins[target->local.index] =
            follows ? origin(survey, &statement->a) : (PlaceId){0};
        return;
    }
    uint8_t *signs = &survey->signs[slot_of(survey, statement->target)];
    int step = slot_of(survey, origin(survey, &statement->a)) == slot_of(survey, statement->target)
                   ? step_of(survey, statement)
                   : 0;
    *signs |= SIGN_WRITTEN;
    if (step < 0 && place_member(survey->module, through_address(survey, statement->target)))
        g_array_append_val(lowered, statement->target);
    else if (step > 0)
        *signs |= SIGN_RAISED;
    else if (statement->kind != STATEMENT_COPY || statement->a.kind != OPERAND_INTEGER)
        *signs |= statement->kind == STATEMENT_ZERO ? 0 : SIGN_COMPUTED;
    else if (statement->a.integer == 1)
        *signs |= SIGN_STARTS_AT_ONE;
}

static void survey_routine(Survey *survey, const Routine *routine, GArray *lowered) {
    survey->module = routine->function->module;
    survey->body = routine->function->body;
    const Unit *unit = survey->module->unit;
    g_autofree PlaceId *origins = g_new0(PlaceId, survey->body->locals.count);
    survey->origins = origins;
    g_autofree int8_t *steps = g_new0(int8_t, survey->body->locals.count);
    survey->steps = steps;
    g_array_set_size(lowered, 0);
    Rows rows = body_statements(unit, survey->body);
    for (uint32_t i = 0; i < rows.count; i++)
        survey_statement(survey, &unit->statements[rows.first + i], lowered);
    for (guint i = 0; i < lowered->len; i++) {
        PlaceId place = g_array_index(lowered, PlaceId, i);
        if (guards_object(survey, place)) {
            survey->signs[slot_of(survey, place)] |= SIGN_GUARDS;
            survey->lowers[routine->number] = true;
        }
    }
    survey->origins = NULL;
    survey->steps = NULL;
}

static void find_constants(Survey *survey) {
    const Program *program = survey->program;
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++)
        for (uint32_t i = 0; i < module->unit->initials_count; i++)
            if (module->unit->initials[i].value.kind == OPERAND_SYMBOL)
                survey->signs[global_slot(
                    program, module->entities[module->unit->initials[i].value.symbol.index])] |=
                    SIGN_WRITTEN;
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        for (uint32_t i = 0; i < module->unit->initials_count; i++) {
            const Initial *initial = &module->unit->initials[i];
            const Symbol *symbol = unit_symbol(module->unit, initial->symbol);
            const Type *type = unit_type(module->unit, symbol->type);
            Slot slot = global_slot(program, module->entities[initial->symbol.index]);
            bool never_changes =
                type->is_const || (symbol->is_internal && !(survey->signs[slot] & SIGN_WRITTEN));
            if (initial->value.kind == OPERAND_INTEGER && type->kind <= TYPE_INTEGER &&
                never_changes) {
                survey->usage->slots[slot].is_constant = true;
                survey->usage->slots[slot].constant = initial->value.integer;
            }
            if (initial->value.kind == OPERAND_STRING && initial->field.index &&
                initial->offset / WORD < WORDS_WITH_TEXT &&
                !(survey->signs[slot] & SIGN_REFILLED) && rule_is_on(RULE_STATIC_TEXT)) {
                survey->usage->slots[slot].has_texts = true;
                survey->usage->slots[slot].constant |= INT64_C(1) << initial->offset / WORD;
            }
            const Entity *target = initial->value.kind == OPERAND_SYMBOL
                                       ? module->entities[initial->value.symbol.index]
                                       : NULL;
            /* An initial does not say where in a record it points. */
            if (target && type->kind == TYPE_POINTER && never_changes &&
                unit_type(target->module->unit, target->symbol->type)->kind == TYPE_ARRAY)
                survey->usage->slots[slot] =
                    (SlotUsage){.is_address = true, .constant = global_slot(program, target)};
        }
    }
}

static bool is_counted(const Usage *usage, const Record *record) {
    for (uint32_t i = 0; record && i < record->member_count; i++)
        if (usage->slots[member_slot(&record->members[i])].is_count ||
            is_counted(usage, member_record(&record->members[i])))
            return true;
    return false;
}

/* Counts the pointers to counted objects in a record, and leaves the last in `handle`. */
static int find_counted_pointers(const Usage *usage, const Record *record, uint64_t offset,
                                 Handle *handle) {
    int found = 0;
    for (uint32_t i = 0; record && i < record->member_count; i++) {
        const Member *member = &record->members[i];
        uint64_t at = offset + member->field->bit_offset;
        if (is_counted(usage, pointee_record(member->module, member->field->type))) {
            found += !handle->pointer || handle->bit_offset != at;
            *handle = (Handle){member, (uint32_t)at, NULL};
        }
        found += find_counted_pointers(usage, member_record(member), at, handle);
    }
    return found;
}

/* The release function takes one handle, returns nothing, and has the most callers of those. */
static void offer_release(Survey *survey, const Routine *routine) {
    const Module *module = routine->function->module;
    const Body *body = routine->function->body;
    const Local *locals = body_local(module->unit, body, (LocalId){RESULT_LOCAL});
    if (body->parameter_count != 1 ||
        unit_type(module->unit, locals[RESULT_LOCAL].type)->kind != TYPE_VOID)
        return;
    const Record *record = module->records[locals[FIRST_PARAMETER].type.index];
    Handle found = {0};
    if (!record || record->type->size > LARGEST_HANDLE ||
        find_counted_pointers(survey->usage, record, 0, &found) != 1)
        return;
    Handle *handle = &survey->usage->handles[record->number];
    found.release = routine;
    if (!handle->release || handle->release->caller_count < routine->caller_count)
        *handle = found;
}

static void find_handles(Survey *survey, const CallGraph *graph) {
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        const Routine *routine = graph->routines[i];
        for (uint32_t j = 0; j < routine->callee_count; j++)
            survey->lowers[i] |= survey->lowers[routine->callees[j]->number];
        if (routine->function && (survey->lowers[i] || routine->cycle_size))
            offer_release(survey, routine);
    }
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    for (uint32_t i = 0; i < graph->program->record_count; i++)
        if (survey->usage->handles[i].release)
            g_ptr_array_add(reached, (void *)survey->usage->handles[i].release);
    survey->usage->release_count = reached->len;
    survey->usage->releases = pool_copy(graph->pool, reached->pdata, reached->len * sizeof(void *));
    for (guint i = 0; i < reached->len; i++) {
        const Routine *routine = reached->pdata[i];
        survey->usage->precedes_handles[routine->number] = true;
        for (uint32_t j = 0; j < routine->callee_count; j++) {
            bool *serves = &survey->usage->serves_release[routine->callees[j]->number];
            if (!*serves)
                g_ptr_array_add(reached, routine->callees[j]);
            *serves = true;
        }
    }
}

/* A field that starts at zero may as well count the elements of a container that is freed when
 * empty. */
static bool is_named_like_count(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, "ref") || strstr(lower, "use") || strstr(lower, "hold") ||
           strstr(lower, "own");
}

const Usage *usage_find(const CallGraph *graph) {
    const Program *program = graph->program;
    Usage *usage = POOL_NEW(graph->pool, Usage, 1);
    *usage = (Usage){POOL_NEW(graph->pool, SlotUsage, slot_count(program)),
                     POOL_NEW(graph->pool, Handle, program->record_count),
                     POOL_NEW(graph->pool, bool, graph->routine_count),
                     POOL_NEW(graph->pool, bool, graph->routine_count),
                     NULL,
                     0};
    g_autofree uint8_t *signs = g_new0(uint8_t, slot_count(program));
    g_autofree bool *lowers = g_new0(bool, graph->routine_count);
    g_autoptr(GArray) lowered = g_array_new(false, false, sizeof(PlaceId));
    Survey survey = {.program = program, .usage = usage, .signs = signs, .lowers = lowers};
    for (uint32_t i = 0; i < graph->routine_count; i++)
        if (graph->routines[i]->function)
            survey_routine(&survey, graph->routines[i], lowered);
    for (Slot slot = 1; slot <= program->member_count; slot++)
        usage->slots[slot].is_count =
            (signs[slot] & SIGN_GUARDS) && !(signs[slot] & SIGN_COMPUTED) &&
            (signs[slot] & SIGN_STARTS_AT_ONE ||
             (signs[slot] & SIGN_RAISED && is_named_like_count(slot_member(program, slot)->name)));
    find_constants(&survey);
    find_handles(&survey, graph);
    return usage;
}
