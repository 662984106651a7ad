#include "ownership/holders.h"

#include "ownership/census.h"
#include "ownership/fates.h"

enum { NEAR_STATEMENTS = 24 };

static const Type *type_at(const Census *census, PlaceId place) {
    return unit_type(census->text->unit, text_place(census->text, place)->type);
}

/* `*t` counts as the field or global that `t` points to. */
static Slot slot_at(const Census *census, PlaceId place) {
    const Text *text = census->text;
    if (text_place(text, place)->kind == PLACE_DEREF) {
        Operand base = text_base(text, place);
        PlaceId addressed = text_addressed(text, &base);
        place = addressed.index ? addressed : place;
    }
    return place_slot(census->program, text->module, place);
}

static bool is_new_record(const Census *census, PlaceId field) {
    Operand base = text_base(census->text, field);
    Sources sources;
    sources_of(census->text, &base, &sources);
    EACH_SOURCE(source, sources)
        if (source->kind != SOURCE_CALL ||
            !effects_of_call(census->effect_table, census->text->module, source->call)
                 ->may_allocate)
            return false;
    return sources.count;
}

/* Not NULL, and not the next node of a list that is being taken apart. */
static bool stores_another(const Census *census, const Statement *statement) {
    if (effects_stores_null(census->effect_table, census->text, statement))
        return false;
    if (statement->kind == STATEMENT_CALL)
        return true;
    Sources sources;
    sources_of(census->text, &statement->a, &sources);
    EACH_SOURCE(source, sources)
        if (source->kind == SOURCE_READ)
            return false;
    return sources.count;
}

static bool is_replaced(const Census *census, const Statement *release, Slot slot) {
    const Text *text = census->text;
    for (const Statement *other = release; other < text->end && other - release < NEAR_STATEMENTS;
         other++)
        if (other->target.index && other->kind < STATEMENT_LIVE &&
            slot_at(census, other->target) == slot && stores_another(census, other))
            return true;
    return false;
}

static bool is_giver(const Census *census, const Statement *call) {
    const Module *module = census->text->module;
    const Entity *callee = called_entity(module, call);
    return effects_of_call(census->effect_table, module, call)->makes ||
           (callee && census->gives[callee->number]);
}

static const Statement *first_near(const Text *text, const Statement *statement) {
    return statement - MIN(statement - text->first, NEAR_STATEMENTS);
}

static bool was_made_here(const Census *census, const Statement *release, Slot slot) {
    for (const Statement *other = first_near(census->text, release); other < release; other++) {
        const Statement *call =
            other->kind == STATEMENT_COPY ? text_definition(census->text, &other->a) : other;
        if (call && call->kind == STATEMENT_CALL && other->target.index &&
            slot_at(census, other->target) == slot && is_giver(census, call))
            return true;
    }
    return false;
}

static void note_elements(Census *census, PlaceId place) {
    if (text_place(census->text, place)->kind == PLACE_FIELD)
        return;
    Operand base = text_base(census->text, place);
    Sources arrays;
    sources_of(census->text, &base, &arrays);
    EACH_SOURCE(array, arrays)
        if (array->kind == SOURCE_READ)
            census->holders.fields[slot_at(census, array->place)] |=
                FIELD_ELEMENTS_GONE |
                (text_place(census->text, place)->kind == PLACE_DEREF ? FIELD_FIRST_GONE : 0);
}

/* A field of an embedded record counts for the fields around it too. */
static void note_field_release(Census *census, const Statement *call, PlaceId place, bool refills) {
    const Text *text = census->text;
    Slot slot = slot_at(census, place);
    Operand base = text_base(text, place);
    FieldUse effects =
        refills || is_replaced(census, call, slot) ? FIELD_REPLACED
        : is_new_record(census, place) || (base.kind && was_made_here(census, call, slot))
            ? FIELD_UNDONE
            : FIELD_ENDED;
    census->holders.fields[slot] |= effects;
    if (effects == FIELD_REPLACED)
        census->holders.replacers[slot] = census->routine;
    note_elements(census, place);
    for (; text_place(text, place)->kind >= PLACE_FIELD; place = text_place(text, place)->base) {
        const Member *member = place_member(text->module, place);
        Torn *torn = member && effects == FIELD_ENDED && base.kind
                         ? torn_record(census, member->record, &base)
                         : NULL;
        census->holders.fields[member_slot(member)] |= effects;
        if (!torn)
            continue;
        torn->teardown.field_count += census->counted_in[member_slot(member)] != census->routine;
        census->counted_in[member_slot(member)] = census->routine;
        torn->teardown.span = torn->teardown.releases_record ? torn->teardown.span : &call->span;
    }
}

static void note_argument(Census *census, const Statement *call, const Effects *effects,
                          uint32_t index) {
    const Text *text = census->text;
    const Operand *value = text_argument(text, call, index);
    Parameters bit = effects_parameter(text->unit, call, index);
    PlaceId addressed = text_addressed(text, value);
    Operand emptied = {OPERAND_PLACE, value->type, .place = addressed};
    bool empties = addressed.index && effects->empties & bit;
    Sources sources;
    sources_of(text, empties ? &emptied : value, &sources);
    bool releases = empties || effects->may_release & bit;
    if (releases)
        note_record_release(census, call, empties ? &emptied : value, &sources,
                            effects->releases & bit && !(effects->disposes & bit));
    const Record *embedded =
        addressed.index ? text->module->records[text_place(text, addressed)->type.index] : NULL;
    const Entity *callee = called_entity(text->module, call);
    bool is_disposer = effects->disposes & bit && callee && is_named_like_release(callee->name);
    if (embedded && is_disposer)
        census->holders.records[embedded->number].is_disposed = true;
    if (addressed.index && (embedded ? effects->fills : effects->gives) & bit)
        census->holders.fields[slot_at(census, addressed)] |= FIELD_MADE;
    const Record *given = pointee_record(text->module, text_place(text, value->place)->type);
    if (effects->walks & bit && (embedded || given))
        census->holders.records[(embedded ? embedded : given)->number].is_walked = true;
    const Type *held = type_at(census, value->place);
    if (effects->empties & bit && held->kind == TYPE_POINTER &&
        pointee_record(text->module, held->target))
        census->holders.records[pointee_record(text->module, held->target)->number].is_released =
            true;
    const Type *target = text_pointee(text, value->type);
    bool has_body = !callee || callee->body;
    /* What takes a `void *` may well be a container, or keep it for a callback. */
    bool may_keep = (has_body || effects->may_keep & bit) && !(effects->borrows & bit) &&
                    (!target || target->kind == TYPE_VOID || effects->may_keep & bit);
    if (effects->may_keep & bit)
        note_recast(census, value);
    EACH_SOURCE(source, sources) {
        if (source->kind == SOURCE_READ && !empties && effects->drains & bit)
            census->holders.fields[slot_at(census, source->place)] |= FIELD_ELEMENTS_GONE;
        /* `fdopen` takes a descriptor over. */
        if (source->kind == SOURCE_READ && releases && !has_body && !empties &&
            !(effects->releases & bit))
            census->holders.fields[slot_at(census, source->place)] |= FIELD_HANDED;
        if (source->kind == SOURCE_READ && releases) {
            note_field_release(census, call, source->place, empties && effects->refills & bit);
        } else if (source->kind == SOURCE_READ && may_keep) {
            census->holders.fields[slot_at(census, source->place)] |= FIELD_HANDED;
            note_elements(census, source->place);
        } else if (source->kind == SOURCE_READ && effects->disposes & bit) {
            census->holders.fields[slot_at(census, source->place)] |= FIELD_ELEMENTS_GONE;
        } else if (source->kind == SOURCE_ADDRESS &&
                   (effects->disposes | effects->empties | effects->may_release) & bit) {
            if (!embedded || is_disposer || !(effects->fills & bit))
                note_field_release(census, call, source->place, effects->refills & bit);
        } else if (source->kind == SOURCE_ADDRESS &&
                   (effects->may_take & bit || (bit == EXTRA_ARGUMENTS && has_body))) {
            census->holders.fields[slot_at(census, source->place)] |= FIELD_HANDED;
        }
    }
}

static bool clears(const Census *census, const Statement *near, Slot slot) {
    for (const Statement *other = first_near(census->text, near);
         other < census->text->end && other - near < NEAR_STATEMENTS; other++)
        if (other->target.index && other->kind == STATEMENT_COPY &&
            slot_at(census, other->target) == slot)
            return true;
    return false;
}

/* A parameter says nothing either way, nor does a pointer into a new object. */
static FieldUse origin_of(const Census *census, const Statement *store, const Sources *sources) {
    const Text *text = census->text;
    FieldUse effects = 0;
    bool is_mixed = false;
    EACH_SOURCE(source, *sources) {
        if (source->kind == SOURCE_CALL && is_giver(census, source->call))
            effects |= FIELD_MADE;
        else if (source->kind == SOURCE_ADDRESS)
            effects |= FIELD_BORROWS;
        else
            is_mixed = true;
    }
    if (is_mixed)
        effects &= ~FIELD_MADE;
    uint32_t variable = text_variable(text, &store->a);
    for (uint32_t row = text->last_assignment[variable]; row; row = text->earlier_assignment[row])
        if (text->first[row - 1].kind == STATEMENT_OFFSET)
            return FIELD_BORROWS;
    if (effects == FIELD_MADE && text_is_named(text, variable) &&
        fates_after(census->effect_table, text, store, variable) == FATE_RELEASED)
        return FIELD_BORROWS;
    return effects;
}

static void note_origin(Census *census, PlaceId field, FieldUse origin) {
    census->holders.fields[slot_at(census, field)] |=
        origin == FIELD_MADE && is_new_record(census, field) ? origin | FIELD_BORN : origin;
}

/* `x->f = ref(v)`, or `x->f = v` near `ref(v)` or `ref(x->f)`. */
static bool stores_reference(const Census *census, const Statement *store, Slot slot) {
    const Text *text = census->text;
    uint32_t variable = text_variable(text, &store->a);
    const Statement *maker =
        store->kind == STATEMENT_CALL ? store : text_definition(text, &store->a);
    for (const Statement *call = first_near(text, store);
         call < text->end && call - store < NEAR_STATEMENTS; call++) {
        if (call->kind != STATEMENT_CALL || !call->arguments.count ||
            !(effects_of_call(census->effect_table, text->module, call)->holds & 1))
            continue;
        const Operand *value = text_argument(text, call, 0);
        if (call == maker || (variable && text_variable(text, value) == variable) ||
            (value->kind == OPERAND_PLACE && slot_at(census, value->place) == slot))
            return true;
    }
    return false;
}

static void note_store(Census *census, const Statement *statement) {
    const Text *text = census->text;
    const Place *target = text_place(text, statement->target);
    Slot slot = slot_at(census, statement->target);
    if (statement->a.kind == OPERAND_INTEGER) {
        if (slot && !is_new_record(census, statement->target))
            census->holders.fields[slot] |= FIELD_CLEARED;
        return;
    }
    if (place_member(text->module, statement->target) &&
        stores_reference(census, statement, slot)) {
        note_origin(census, statement->target, FIELD_MADE);
        return;
    }
    uint32_t variable = text_variable(text, &statement->a);
    if (variable && slot && census->stored_in[variable]) {
        g_array_append_val(census->copies, ((Copy){slot, census->stored_in[variable], false}));
        g_array_append_val(census->copies, ((Copy){census->stored_in[variable], slot, false}));
    } else if (variable) {
        census->stored_in[variable] = slot;
    }
    Sources sources;
    sources_of(text, &statement->a, &sources);
    note_origin(census, statement->target, origin_of(census, statement, &sources));
    EACH_SOURCE(source, sources) {
        Slot from = source->kind == SOURCE_READ ? slot_at(census, source->place) : 0;
        if (source->kind == SOURCE_READ)
            note_elements(census, source->place);
        /* A table of addresses is there to be gone through. */
        if (source->kind == SOURCE_ADDRESS && target->kind == PLACE_INDEX)
            census->holders.fields[slot_at(census, source->place)] |= FIELD_HANDED;
        if (!from)
            continue;
        if (slot)
            g_array_append_val(census->copies,
                               ((Copy){from, slot, !clears(census, statement, from)}));
        else if (target->kind == PLACE_INDEX || clears(census, statement, from) ||
                 census->effect_table->of_entity[text->function->number].makes)
            census->holders.fields[from] |= FIELD_HANDED;
    }
}

static void note_statement(Census *census, const Statement *statement) {
    const Text *text = census->text;
    const Place *target = statement->target.index ? text_place(text, statement->target) : NULL;
    const Statement *call =
        statement->kind == STATEMENT_COPY ? text_definition(text, &statement->a) : statement;
    const Record *made = target && call && call->kind == STATEMENT_CALL
                             ? pointee_record(text->module, target->type)
                             : NULL;
    if (made && is_giver(census, call))
        census->holders.records[made->number].is_allocated = true;
    if (statement->kind == STATEMENT_COPY)
        note_recast(census, &statement->a);
    if (statement->kind == STATEMENT_ADDRESS && statement->a.kind == OPERAND_PLACE &&
        text_place(text, statement->a.place)->kind == PLACE_INDEX)
        note_variable(census, text->module, text_place(text, statement->a.place)->type);
    if (statement->kind == STATEMENT_CALL) {
        const Effects *effects = effects_of_call(census->effect_table, text->module, statement);
        if (target && (is_giver(census, statement) || effects->holds))
            note_origin(census, statement->target, FIELD_MADE);
        for (uint32_t i = 0; i < statement->arguments.count; i++)
            if (text_argument(text, statement, i)->kind == OPERAND_PLACE)
                note_argument(census, statement, effects, i);
    } else if (statement->kind == STATEMENT_COPY && statement->a.kind == OPERAND_PLACE &&
               type_is_record(type_at(census, statement->target))) {
        census->holders.fields[slot_at(census, statement->a.place)] |= FIELD_HANDED;
        const Record *record = text->module->records[target->type.index];
        if (record && target->kind == PLACE_DEREF &&
            text_place(text, statement->a.place)->kind == PLACE_DEREF)
            census->holders.records[record->number].is_copied = true;
    } else if (statement->kind <= STATEMENT_CONVERT && !text_local(text, statement->target) &&
               (type_at(census, statement->target)->kind == TYPE_POINTER ||
                type_at(census, statement->target)->size == sizeof(int))) {
        note_store(census, statement);
    }
}

static void read_routine(Census *census) {
    const Text *text = census->text;
    g_autofree Slot *stored_in = census->stored_in = g_new0(Slot, text->body->locals.count);
    teardowns_start(census);
    for (const Statement *statement = text->first; statement < text->end; statement++)
        note_statement(census, statement);
    teardowns_finish(census);
}

static bool is_untyped(const Member *member) {
    return member && member_type(member)->kind == TYPE_POINTER &&
           unit_type(member->module->unit, member_type(member)->target)->kind == TYPE_VOID;
}

static void follow_copies(const Census *census) {
    uint16_t *fields = census->holders.fields;
    for (int pass = 0; pass < 2; pass++)
        for (guint i = 0; i < census->copies->len; i++) {
            Copy copy = g_array_index(census->copies, Copy, i);
            if (copy.from != copy.to && (fields[copy.to] & (FIELD_RELEASED | FIELD_HANDED) ||
                                         is_untyped(slot_member(census->program, copy.to))))
                fields[copy.from] |= FIELD_HANDED;
            if (copy.from != copy.to && copy.is_alias && fields[copy.from] & FIELD_RELEASED)
                fields[copy.to] |= FIELD_BORROWS;
        }
}

Holders holders_find(const EffectTable *effect_table, const bool *gives, Pool *pool) {
    const Program *program = effect_table->graph->program;
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(Copy));
    Census census = {effect_table,
                     gives,
                     program,
                     {POOL_NEW(pool, uint16_t, slot_count(program)),
                      POOL_NEW(pool, const Routine *, slot_count(program)),
                      POOL_NEW(pool, bool, effect_table->graph->routine_count),
                      POOL_NEW(pool, RecordUse, program->record_count)},
                     .copies = copies,
                     .counted_in = POOL_NEW(pool, const Routine *, slot_count(program))};
    for (uint32_t i = 0; i < effect_table->graph->routine_count; i++) {
        census.routine = effect_table->graph->routines[i];
        census.text = &effect_table->texts[i];
        if (census.text->function)
            read_routine(&census);
    }
    for (uint32_t i = 0; i < program->entity_count; i++)
        note_variable(&census, program->entities[i]->module, program->entities[i]->symbol->type);
    for (uint32_t i = 0; i < program->member_count; i++) {
        const Member *member = program->members[i];
        if (member_record(member)) {
            census.holders.records[member_record(member)->number].embedded_in = member;
            census.holders.records[member_record(member)->number].embedded_count++;
        } else {
            note_variable(&census, member->module, member->field->type);
        }
    }
    follow_copies(&census);
    return census.holders;
}
