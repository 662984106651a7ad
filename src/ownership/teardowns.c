/* Which function takes each type of record apart, and whether any releases one. */
#include "ownership/census.h"

Torn *torn_record(Census *census, const Record *record, const Operand *pointer) {
    Torn *torn = census->torn;
    while (torn < census->torn + census->torn_count && torn->record != record)
        torn++;
    if (torn == census->torn + MOST_TORN)
        return NULL;
    if (torn == census->torn + census->torn_count) {
        const Text *text = census->text;
        uint32_t variable = text_variable(text, pointer);
        StringId name = body_local(text->unit, text->body, (LocalId){variable})->name;
        *torn = (Torn){
            record, {census->routine, .name = name.index ? unit_string(text->unit, name) : NULL}};
        torn->teardown.is_given_record =
            variable - FIRST_PARAMETER < text->body->parameter_count &&
            pointee_record(text->module,
                           body_local(text->unit, text->body, (LocalId){variable})->type) == record;
        census->torn_count++;
    }
    return torn;
}

static bool share_source(const Sources *ours, const Sources *theirs) {
    EACH_SOURCE(a, *ours)
        EACH_SOURCE(b, *theirs)
            if (a->kind == b->kind &&
                (a->kind == SOURCE_CALL ? a->call == b->call
                                        : a->kind && a->parameter == b->parameter))
                return true;
    return false;
}

void note_record_release(Census *census, const Statement *call, const Operand *value,
                         const Sources *sources, bool is_sure) {
    const Text *text = census->text;
    bool is_new = false;
    EACH_SOURCE(source, *sources) {
        is_new |= source->kind == SOURCE_CALL &&
                  effects_of_call(census->effect_table, text->module, source->call)->may_allocate;
        const Record *record =
            source->kind == SOURCE_READ
                ? pointee_record(text->module, text_place(text, source->place)->type)
                : NULL;
        if (record)
            census->holders.records[record->number].is_released = true;
    }
    for (uint32_t i = 0; i < census->pointer_count; i++) {
        Operand variable = {OPERAND_PLACE, .place = census->pointers[i]};
        const Record *record = pointee_record(text->module, text_place(text, variable.place)->type);
        Sources theirs;
        sources_of(text, &variable, &theirs);
        if (!share_source(sources, &theirs))
            continue;
        bool is_undone =
            is_new &&
            record ==
                pointee_record(text->module,
                               body_local(text->unit, text->body, (LocalId){RESULT_LOCAL})->type);
        census->holders.records[record->number].is_released |= !is_undone;
        /* A call of the record's own destructor takes nothing apart here. */
        const Type *taken_for = unit_type(text->unit, unit_type(text->unit, value->type)->target);
        Torn *torn = is_sure && !is_new && taken_for->kind == TYPE_VOID
                         ? torn_record(census, record, &variable)
                         : NULL;
        if (torn) {
            census->holders.ends_record[census->routine->number] = true;
            torn->teardown.releases_record = true;
            torn->teardown.span = &call->span;
        }
    }
}

void note_recast(Census *census, const Operand *value) {
    const Text *text = census->text;
    const Record *record = value->kind == OPERAND_PLACE
                               ? pointee_record(text->module, text_place(text, value->place)->type)
                               : NULL;
    if (record && record != pointee_record(text->module, value->type))
        census->holders.records[record->number].is_recast = true;
}

void note_variable(Census *census, const Module *module, TypeId type) {
    while (unit_type(module->unit, type)->kind == TYPE_ARRAY)
        type = unit_type(module->unit, type)->target;
    if (module->records[type.index])
        census->holders.records[module->records[type.index]->number].is_variable = true;
}

/* Not a part of something else, and not put on a free list. */
static bool is_dropped(const Census *census, const Operand *variable) {
    Parameters kept = census->effect_table->of_entity[census->text->function->number].may_keep;
    Sources sources;
    sources_of(census->text, variable, &sources);
    EACH_SOURCE(source, sources)
        if (source->kind == SOURCE_ADDRESS ||
            (source->kind == SOURCE_PARAMETER && kept & parameter_bit(source->parameter)))
            return false;
    return !census->stored_in[text_variable(census->text, variable)];
}

/* A function that stores one node of a list may have put any on a free list. */
static bool stores_any(const Census *census, const Record *record) {
    const Text *text = census->text;
    for (uint32_t i = 0; i < census->pointer_count; i++)
        if (census->stored_in[text_local(text, census->pointers[i])] &&
            pointee_record(text->module, text_place(text, census->pointers[i])->type) == record)
            return true;
    return false;
}

/* A destructor may have nothing to release but the record. */
static void note_handled_records(Census *census) {
    const Text *text = census->text;
    for (uint32_t i = 0; i < census->pointer_count; i++) {
        Operand variable = {OPERAND_PLACE, .place = census->pointers[i]};
        const Place *place = text_place(text, variable.place);
        Torn *torn = is_dropped(census, &variable)
                         ? torn_record(census, pointee_record(text->module, place->type), &variable)
                         : NULL;
        if (torn && !torn->teardown.span)
            torn->teardown.span = &body_local(text->unit, text->body, place->local)->span;
    }
}

static uint32_t thoroughness(const Teardown *teardown) {
    return teardown->routine ? 2 * teardown->field_count + 4 * teardown->releases_record +
                                   3 * is_named_like_release(teardown->routine->function->name)
                             : 0;
}

void teardowns_start(Census *census) {
    const Text *text = census->text;
    census->torn_count = census->pointer_count = 0;
    for (uint32_t i = 0; i < text->body->locals.count; i++)
        note_variable(census, text->module, body_local(text->unit, text->body, (LocalId){i})->type);
    for (uint32_t i = 0; i < text->body->places.count && census->pointer_count < MOST_POINTERS;
         i++) {
        PlaceId id = {text->body->places.first + i};
        if (text_is_named(text, text_local(text, id)) &&
            pointee_record(text->module, text_place(text, id)->type))
            census->pointers[census->pointer_count++] = id;
    }
}

/* A destructor that keeps the record it is given has a free list. */
static void note_recycling(Census *census) {
    const Text *text = census->text;
    const Record *given =
        text->body->parameter_count
            ? pointee_record(text->module,
                             body_local(text->unit, text->body, (LocalId){FIRST_PARAMETER})->type)
            : NULL;
    if (given &&
        census->effect_table->of_entity[text->function->number].may_keep & parameter_bit(0))
        census->holders.records[given->number].is_recycled = true;
}

void teardowns_finish(Census *census) {
    const Text *text = census->text;
    TypeId result = body_local(text->unit, text->body, (LocalId){RESULT_LOCAL})->type;
    if (is_named_like_destructor(text->function->name) &&
        unit_type(text->unit, result)->kind != TYPE_POINTER) {
        note_handled_records(census);
        note_recycling(census);
    }
    for (Torn *torn = census->torn; torn < census->torn + census->torn_count; torn++) {
        RecordUse *use = &census->holders.records[torn->record->number];
        Teardown *best = &use->teardown;
        use->has_destructor |= torn->teardown.releases_record && torn->teardown.is_given_record;
        torn->teardown.may_recycle = stores_any(census, torn->record);
        if (thoroughness(&torn->teardown) > thoroughness(best))
            *best = torn->teardown;
    }
}
