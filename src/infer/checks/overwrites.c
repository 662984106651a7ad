#include "infer/checks/overwrites.h"

#include "infer/domain/names.h"
#include "ownership/naming.h"
#include "ownership/rules.h"

enum { DEEPEST_CALLEE = 2, DEEPEST_CALLER = 2 };

typedef struct {
    const Knowledge *knowledge;
    const Routine *routine;
    const Text *text;
    const Statement *store;
    Slot slot;
    bool *leads_here; /* by block */
} Overwrite;

static const Ownership *entry_of(const Overwrite *overwrite) {
    return &overwrite->knowledge->table->slots[overwrite->slot];
}

static bool is_field(const Overwrite *overwrite, const Text *text, PlaceId place) {
    return place.index &&
           (place.index == overwrite->store->target.index ||
            place_slot(overwrite->knowledge->program, text->module, place) == overwrite->slot);
}

static bool is_the_place(const Overwrite *overwrite, const Operand *value) {
    const Statement *copy = text_definition(overwrite->text, value);
    if (copy && copy->kind <= STATEMENT_CONVERT)
        return is_the_place(overwrite, &copy->a);
    return value->kind == OPERAND_PLACE && value->place.index == overwrite->store->target.index;
}

/* The place itself, or the same field of any record. */
static bool reads_place(const Overwrite *overwrite, const Operand *value) {
    return is_the_place(overwrite, value) ||
           is_field(overwrite, overwrite->text, text_field_read(overwrite->text, value));
}

/* Its allocator may be a hook that nothing in the program sets. */
static bool is_copy(const Text *text, const Statement *call) {
    const Entity *callee = called_entity(text->module, call);
    return callee && g_str_has_suffix(callee->name, "dup") &&
           function_result_type(callee)->kind == TYPE_POINTER;
}

static bool is_new(const Knowledge *knowledge, const Text *text, const Source *source) {
    const Effects *effects =
        source->kind == SOURCE_CALL
            ? effects_of_call(knowledge->effect_table, text->module, source->call)
            : NULL;
    return effects && (effects->may_allocate || effects->makes || is_copy(text, source->call));
}

static bool stores_new(const Overwrite *overwrite) {
    Sources sources;
    sources_assigned(overwrite->text, overwrite->store, &sources);
    EACH_SOURCE(source, sources)
        if (is_new(overwrite->knowledge, overwrite->text, source))
            return true;
    return false;
}

/* Such a call may resize the old object, unless it copies another record's. */
static bool is_given_field(const Overwrite *overwrite, const Statement *call) {
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        Sources sources;
        sources_of(overwrite->text, text_argument(overwrite->text, call, i), &sources);
        EACH_SOURCE(source, sources)
            if (source->kind == SOURCE_READ &&
                is_field(overwrite, overwrite->text, source->place) &&
                (source->place.index == overwrite->store->target.index ||
                 !is_copy(overwrite->text, call)))
                return true;
    }
    return false;
}

/* A new object, or one that the caller hands in. */
static bool stores_owner(const Overwrite *overwrite) {
    Sources sources;
    sources_assigned(overwrite->text, overwrite->store, &sources);
    bool is_owner = false;
    EACH_SOURCE(source, sources) {
        if (source->kind == SOURCE_CALL && is_given_field(overwrite, source->call))
            return false;
        is_owner |= is_new(overwrite->knowledge, overwrite->text, source) ||
                    source->kind == SOURCE_PARAMETER;
    }
    /* A variable that only callees fill. */
    return is_owner ||
           (!sources.count &&
            text_is_named(overwrite->text, text_variable(overwrite->text, &overwrite->store->a)));
}

/* As far as what comes before the statement shows. */
static bool may_be_new_record(const Knowledge *knowledge, const Text *text, const Statement *at,
                              const Operand *pointer) {
    Sources sources;
    sources_of(text, pointer, &sources);
    EACH_SOURCE(source, sources)
        if (source->kind == SOURCE_ADDRESS
                ? !text_base(text, source->place).kind ||
                      text_place(text, source->place)->kind != PLACE_FIELD
            : source->kind == SOURCE_READ
                ? text_place(text, source->place)->kind == PLACE_INDEX
                : source->kind == SOURCE_CALL && source->call < at &&
                      effects_of_call(knowledge->effect_table, text->module, source->call)
                          ->may_allocate)
            return true;
    return false;
}

/* Where the function releases what the place holds; NULL if it does not. */
static const Witness *release_in(const Ownership *entry, const Routine *routine) {
    for (const Releaser *each = entry->releasers; each; each = each->next)
        if (each->witness.routine == routine)
            return &each->witness;
    return NULL;
}

static bool may_empty(const Overwrite *overwrite, const Routine *routine, int depth) {
    if (routine == overwrite->routine ||
        (routine->function && routine->function->body->parameter_count &&
         is_named_like_destructor(routine->function->name)))
        return false;
    if (release_in(entry_of(overwrite), routine))
        return routine != overwrite->knowledge->table->holders.replacers[overwrite->slot];
    for (uint32_t i = 0; depth && routine->function && i < routine->callee_count; i++)
        if (may_empty(overwrite, routine->callees[i], depth - 1))
            return true;
    return false;
}

/* Jumps backwards are left out: an earlier turn of a loop may have had another record. */
static void find_ways_here(const Overwrite *overwrite) {
    const Text *text = overwrite->text;
    const Block *home = text->blocks[overwrite->store - text->first];
    overwrite->leads_here[text_block_number(text, home)] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = text->body->blocks.count; i--;) {
            const Block *block = body_block(text->unit, text->body, (BlockId){i});
            for (uint32_t j = 0;
                 !overwrite->leads_here[i] && block->statements.first <= home->statements.first &&
                 j < block_successor_count(block);
                 j++)
                has_grown |= overwrite->leads_here[i] =
                    overwrite->leads_here[block_successor(text->unit, block, j).index];
        }
    }
}

static bool wipes_record(const Overwrite *overwrite, const Statement *at) {
    const Text *text = overwrite->text;
    const Entity *callee = called_entity(text->module, at);
    const Model *model = callee ? overwrite->knowledge->model_of[callee->number] : NULL;
    Operand record = text_base(text, overwrite->store->target);
    return model && (model->fills || model->clears) && at->arguments.count &&
           text_variable(text, &record) &&
           text_variable(text, text_argument(text, at, 0)) == text_variable(text, &record);
}

/* `state->token = malloc(size);` before a store to `state->token->realm`. */
static bool renews_record(const Overwrite *overwrite, const Statement *at) {
    Operand record = text_base(overwrite->text, overwrite->store->target);
    return record.kind && at->target.index == record.place.index &&
           !text_local(overwrite->text, at->target);
}

/* It releases the old value, saves it, or writes to the field itself. */
static bool deals_with_field(const Overwrite *overwrite, const Statement *at) {
    const Text *text = overwrite->text;
    if (at->kind >= STATEMENT_LIVE)
        return false;
    if (wipes_record(overwrite, at) || renews_record(overwrite, at))
        return true;
    if (is_field(overwrite, text, at->target) ||
        (at->kind == STATEMENT_ADDRESS && at->a.kind == OPERAND_PLACE &&
         is_field(overwrite, text, at->a.place)))
        return true;
    if (at->kind <= STATEMENT_CONVERT)
        return reads_place(overwrite, &at->a) &&
               !text_definition(text, &(Operand){OPERAND_PLACE, .place = at->target});
    if (at->kind != STATEMENT_CALL)
        return false;
    const Effects *effects = effects_of_call(overwrite->knowledge->effect_table, text->module, at);
    for (uint32_t i = 0; i < at->arguments.count; i++)
        if ((effects->may_release | effects->may_keep | effects->empties | effects->releases) &
                parameter_bit(i) &&
            reads_place(overwrite, text_argument(text, at, i)))
            return true;
    const Entity *named = called_entity(text->module, at);
    Operand record = text_base(text, overwrite->store->target);
    for (uint32_t i = 0; named && is_named_like_finaliser(named->name) && i < at->arguments.count;
         i++) {
        const Operand *value = text_argument(text, at, i);
        const Place *target = text_place(text, overwrite->store->target);
        if (target->kind == PLACE_FIELD && text_addressed(text, value).index == target->base.index)
            return true;
        Operand whole = text_addressed(text, value).index
                            ? text_base(text, text_addressed(text, value))
                            : *value;
        if (whole.kind == OPERAND_PLACE &&
            (whole.place.index == overwrite->store->target.index ||
             (record.kind && whole.place.index == record.place.index &&
              value->kind == OPERAND_PLACE && !text_addressed(text, value).index)))
            return true;
    }
    const Routine *callee = calls_callee(overwrite->knowledge->graph, text->module, at);
    return callee && may_empty(overwrite, callee, DEEPEST_CALLEE);
}

/* A later one overrides an earlier one. */
typedef enum {
    OLD_UNKNOWN,
    OLD_GUARDED, /* by a state that the function moves on, so that it may get here only once */
    OLD_PRESENT,
    OLD_ABSENT,
} OldValue;

/* A number in the same record. */
static bool is_sibling(const Overwrite *overwrite, PlaceId field) {
    const Member *member = field.index ? place_member(overwrite->text->module, field) : NULL;
    const Member *ours = slot_member(overwrite->knowledge->program, overwrite->slot);
    return member && ours && member->record == ours->record &&
           member_type(member)->kind <= TYPE_INTEGER;
}

static bool is_assigned(const Text *text, PlaceId place) {
    for (const Statement *at = text->first; at < text->end; at++)
        if (at->target.index == place.index)
            return true;
    return false;
}

/* As in `if (record->name) error = -EEXIST;`, where a later test of the variable decides. */
static bool sets_flag(const Text *text, const Block *block) {
    const Statement *first = &text->unit->statements[block->statements.first];
    return block->statements.count == 1 && first->kind == STATEMENT_COPY &&
           first->a.kind == OPERAND_INTEGER && text_is_named(text, text_local(text, first->target));
}

static bool is_parameter(const Text *text, const Operand *value) {
    return text_variable(text, value) - FIRST_PARAMETER < text->body->parameter_count;
}

/* What one test on the way to the store says of the old value. */
static OldValue read_test(const Overwrite *overwrite, const Block *block) {
    const Text *text = overwrite->text;
    bool is_equality = block->operation <= OPERATOR_NOT_EQUAL;
    bool if_equal =
        overwrite->leads_here[(block->operation == OPERATOR_EQUAL ? block->next : block->otherwise)
                                  .index];
    bool if_unequal =
        overwrite->leads_here[(block->operation == OPERATOR_EQUAL ? block->otherwise : block->next)
                                  .index];
    bool is_constant = block->b.kind == OPERAND_INTEGER;
    if (reads_place(overwrite, &block->a)) {
        if (block->span.in_assertion)
            return OLD_ABSENT;
        if (!is_equality)
            return if_equal && if_unequal ? OLD_PRESENT : OLD_ABSENT;
        /* One that is compared with another pointer may not be ours. */
        if (!is_constant)
            return OLD_ABSENT;
        /* `if (!head || !tail)` asks one question twice. */
        const Block *then =
            body_block(text->unit, text->body,
                       block->operation == OPERATOR_EQUAL ? block->otherwise : block->next);
        if (!if_unequal || (then->exit == EXIT_BRANCH && !then->statements.count &&
                            then->b.kind == OPERAND_INTEGER && text_pointee(text, then->a.type) &&
                            !is_parameter(text, &then->a)))
            return OLD_ABSENT;
        if (sets_flag(text, then))
            return OLD_ABSENT;
        return is_the_place(overwrite, &block->a) ? OLD_PRESENT : OLD_UNKNOWN;
    }
    PlaceId left = text_field_read(text, &block->a), right = text_field_read(text, &block->b);
    if (if_equal && if_unequal)
        return OLD_UNKNOWN;
    /* `if (record->count == 0)` says that this is the first time. */
    if (is_constant && is_equality && is_sibling(overwrite, left) && is_assigned(text, left) &&
        block->b.integer)
        return OLD_GUARDED;
    if (is_constant)
        return is_sibling(overwrite, left) && !block->b.integer && (if_equal || !is_equality) &&
                       rule_is_on(RULE_SET_ONCE)
                   ? OLD_ABSENT
                   : OLD_UNKNOWN;
    /* `if (record->capacity < needed)` is there for the later times. */
    PlaceId capacity = is_sibling(overwrite, left) ? left : right;
    return !is_equality && is_sibling(overwrite, capacity) && is_assigned(text, capacity)
               ? OLD_PRESENT
               : OLD_UNKNOWN;
}

static bool reads_old_value(const Overwrite *overwrite, const Statement *at) {
    Operand array =
        at->a.kind == OPERAND_PLACE && text_place(overwrite->text, at->a.place)->kind == PLACE_INDEX
            ? text_base(overwrite->text, at->a.place)
            : (Operand){0};
    if (is_the_place(overwrite, &array))
        return true;
    for (uint32_t i = 0; at->kind == STATEMENT_CALL && i < at->arguments.count; i++)
        if (is_the_place(overwrite, text_argument(overwrite->text, at, i)))
            return true;
    return false;
}

/* What comes before the variable got its present record speaks of another. */
static const Statement *record_found_at(const Overwrite *overwrite) {
    const Text *text = overwrite->text;
    Operand base = text_base(text, overwrite->store->target);
    uint32_t row = text->last_assignment[text_variable(text, &base)];
    while (row && &text->first[row - 1] > overwrite->store)
        row = text->earlier_assignment[row];
    return &text->first[row];
}

static OldValue read_old_value(const Overwrite *overwrite) {
    const Text *text = overwrite->text;
    const Statement *since = record_found_at(overwrite);
    OldValue old = OLD_UNKNOWN;
    for (const Statement *at = text->first; at <= overwrite->store; at++) {
        if (!overwrite->leads_here[text_block_number(text, text->blocks[at - text->first])])
            continue;
        if (at < overwrite->store ? deals_with_field(overwrite, at)
                                  : text_replaces_argument(text, at))
            return OLD_ABSENT;
        if (at >= since && at < overwrite->store && reads_old_value(overwrite, at) &&
            ownership_is_sure(entry_of(overwrite)))
            old = OLD_PRESENT;
    }
    for (uint32_t i = 0; i < text->body->blocks.count; i++) {
        const Block *block = body_block(text->unit, text->body, (BlockId){i});
        if (!overwrite->leads_here[i] || block->exit != EXIT_BRANCH ||
            block == text->blocks[overwrite->store - text->first])
            continue;
        OldValue tested = read_test(overwrite, block);
        if (tested != OLD_PRESENT ||
            &text->unit->statements[block->statements.first + block->statements.count] >= since)
            old = MAX(old, tested);
    }
    return old;
}

static bool makes_record(const Overwrite *overwrite, const Routine *caller, const Routine *callee) {
    const Text *text = &overwrite->knowledge->effect_table->texts[caller->number];
    const Member *member = slot_member(overwrite->knowledge->program, overwrite->slot);
    for (const Statement *call = text->first; member && call < text->end; call++)
        for (uint32_t i = 0; call->kind == STATEMENT_CALL && i < call->arguments.count; i++)
            if (pointee_record(text->module, text_argument(text, call, i)->type) ==
                    member->record &&
                calls_callee(overwrite->knowledge->graph, text->module, call) == callee &&
                may_be_new_record(overwrite->knowledge, text, call, text_argument(text, call, i)))
                return true;
    return false;
}

/* Is there a way into the function on which nobody has made or emptied the record? */
static bool is_reached_in_use(const Overwrite *overwrite, const Routine *routine, int depth) {
    if (routine->function && is_named_like_initialiser(name_within_file(routine->function)))
        return false;
    for (uint32_t i = 0; depth && i < routine->caller_count; i++) {
        const Routine *caller = routine->callers[i];
        if (!caller->function ||
            (!may_empty(overwrite, caller, 1) && !makes_record(overwrite, caller, routine) &&
             is_reached_in_use(overwrite, caller, depth - 1)))
            return true;
    }
    return !depth || !routine->caller_count;
}

/* The record was there before the call, and is not one of many that a loop or a search visits. */
static bool is_given_record(const Text *text, const Operand *pointer, int depth) {
    Sources sources;
    sources_of(text, pointer, &sources);
    EACH_SOURCE(source, sources) {
        Operand base = source->kind == SOURCE_READ || source->kind == SOURCE_ADDRESS
                           ? text_base(text, source->place)
                           : (Operand){0};
        if (source->kind != SOURCE_PARAMETER &&
            !(base.kind && depth && text_place(text, source->place)->kind == PLACE_FIELD &&
              is_given_record(text, &base, depth - 1)))
            return false;
    }
    return sources.count == 1;
}

static bool copies_parameter(const Overwrite *overwrite) {
    const Text *text = overwrite->text;
    const Statement *copy = overwrite->store->kind == STATEMENT_CALL
                                ? overwrite->store
                                : text_definition(text, &overwrite->store->a);
    return copy && copy->kind == STATEMENT_CALL && copy->arguments.count &&
           is_parameter(text, text_argument(text, copy, 0));
}

/* `if (!strcmp(key, "name")) settings->name = strdup(value);` runs as often as the key occurs. */
static bool is_chosen_by_key(const Overwrite *overwrite) {
    const Text *text = overwrite->text;
    if (!copies_parameter(overwrite))
        return false;
    for (uint32_t i = 0; i < text->body->blocks.count && rule_is_on(RULE_KEYED_SETTER); i++) {
        const Block *block = body_block(text->unit, text->body, (BlockId){i});
        const Statement *call = block->exit == EXIT_BRANCH && block->operation <= OPERATOR_NOT_EQUAL
                                    ? text_definition(text, &block->a)
                                    : NULL;
        const Entity *callee = call ? called_entity(text->module, call) : NULL;
        if (callee && g_str_has_suffix(callee->name, "cmp") &&
            body_block(text->unit, text->body,
                       block->operation == OPERATOR_EQUAL ? block->next : block->otherwise) ==
                text->blocks[overwrite->store - text->first])
            return true;
    }
    return false;
}

static bool is_switch_case(const Overwrite *overwrite) {
    const Text *text = overwrite->text;
    const Block *home = text->blocks[overwrite->store - text->first];
    for (uint32_t i = 0; i < text->body->blocks.count; i++) {
        const Block *block = body_block(text->unit, text->body, (BlockId){i});
        for (uint32_t j = 0; block->exit == EXIT_SWITCH && j < block->cases.count; j++)
            if (body_block(text->unit, text->body, block_successor(text->unit, block, j)) == home)
                return true;
    }
    return false;
}

static bool is_released_here(const Overwrite *overwrite, const Statement *store) {
    const Knowledge *knowledge = overwrite->knowledge;
    Slot slot = place_slot(knowledge->program, overwrite->text->module, store->target);
    const Witness *release = release_in(&knowledge->table->slots[slot], overwrite->routine);
    return release && (uintptr_t)release->span < (uintptr_t)store;
}

/* A function that releases and refills other fields of the record expects it to be in use. */
static bool replaces_siblings(const Overwrite *overwrite) {
    const Text *text = overwrite->text;
    const Place *ours = text_place(text, overwrite->store->target);
    PlaceId first = {0};
    for (const Statement *at = text->first; ours->kind == PLACE_FIELD && at < text->end; at++) {
        const Place *place = text_place(text, at->target);
        if (!at->target.index || at->kind > STATEMENT_CALL || at->a.kind == OPERAND_INTEGER ||
            place->kind != PLACE_FIELD || place->base.index != ours->base.index || place == ours ||
            at->target.index == first.index || !is_released_here(overwrite, at))
            continue;
        if (first.index)
            return rule_is_on(RULE_REPLACED_SIBLINGS);
        first = at->target;
    }
    return false;
}

/* Nothing here shows an old value, so the rest of the program must. */
static bool may_be_full(const Overwrite *overwrite, const Operand *record) {
    const Ownership *entry = entry_of(overwrite);
    const Text *text = overwrite->text;
    const Routine *routine = overwrite->routine;
    const char *name = name_within_file(text->function);
    const Type *pointee = text_pointee(text, text_place(text, overwrite->store->target)->type);
    if (pointee && pointee->kind == TYPE_VOID)
        return false;
    if (entry->confidence >= CONFIDENCE_HIGH && stores_new(overwrite) &&
        is_switch_case(overwrite) && replaces_siblings(overwrite))
        return true;
    if (may_be_new_record(overwrite->knowledge, text, overwrite->store, record))
        return false;
    bool is_replaced = entry->uses & FIELD_REPLACED,
         is_sure = ownership_is_sure(entry) || entry->mode == MODE_COUNTS;
    bool is_given = record->kind && is_given_record(text, record, DEEPEST_CALLEE + 1);
    /* Nothing in the program says how often its users call that one. */
    bool is_entry =
        !routine->caller_count && !routine->is_address_taken && !function_is_main(text->function);
    bool is_full =
        is_named_like_setter(name)
            ? is_replaced ||
                  (is_sure && (is_entry || entry->evidence & EVIDENCE_BORN ||
                               (is_given && copies_parameter(overwrite) && strstr(name, "set_"))))
            : is_sure && is_given && is_replaced;
    /* What stands before the verb is the module's prefix. */
    is_full &= !is_named_like_builder(strstr(name, "_set_") ?: name);
    if (is_sure && record->kind && is_given && is_chosen_by_key(overwrite))
        return is_reached_in_use(overwrite, routine, DEEPEST_CALLER);
    is_full |=
        is_entry && is_given && entry->mode == MODE_COUNTS && !is_named_like_initialiser(name);
    return is_full && (record->kind || is_entry) &&
           is_reached_in_use(overwrite, routine, DEEPEST_CALLER);
}

/* After `*copy = *original`, a field is tested and then given a copy of its own. */
static bool copies_record(const Overwrite *overwrite) {
    const Text *text = overwrite->text;
    for (const Statement *at = text->first; at < overwrite->store; at++) {
        const Entity *callee = called_entity(text->module, at);
        const Model *model = callee ? overwrite->knowledge->model_of[callee->number] : NULL;
        const Type *copied =
            model && model->copies && at->arguments.count &&
                    text_argument(text, at, 0)->kind == OPERAND_PLACE
                ? text_pointee(text, text_place(text, text_argument(text, at, 0)->place)->type)
            : at->kind == STATEMENT_COPY ? unit_type(text->unit, at->a.type)
                                         : NULL;
        if (copied && type_is_record(copied))
            return true;
    }
    return false;
}

/* The paths say what the fields of such a record hold. */
static bool is_made_here(const Overwrite *overwrite, const Operand *record) {
    Sources sources;
    sources_of(overwrite->text, record, &sources);
    EACH_SOURCE(source, sources)
        if (!is_new(overwrite->knowledge, overwrite->text, source) ||
            effects_of_call(overwrite->knowledge->effect_table, overwrite->text->module,
                            source->call)
                ->may_look_up)
            return false;
    return sources.count;
}

static bool loses_old_value(Overwrite overwrite) {
    const Text *text = overwrite.text;
    const Ownership *entry = entry_of(&overwrite);
    const Member *member = slot_member(overwrite.knowledge->program, overwrite.slot);
    bool is_variant = member && member->record->type->kind == TYPE_UNION;
    bool is_whole =
        type_is_record(unit_type(text->unit, text_place(text, overwrite.store->target)->type));
    /* A field that nothing releases owns all the same if it only ever gets new objects. */
    bool is_sole_holder = entry->mode == MODE_OWNS && entry->uses == FIELD_MADE &&
                          !(entry->evidence & EVIDENCE_HANDED);
    if (entry->mode == MODE_LINKS || is_variant || (!entry->released.routine && !is_sole_holder) ||
        overwrite.store->a.kind == OPERAND_INTEGER || !(is_whole || stores_owner(&overwrite)))
        return false;
    g_autofree bool *leads_here = overwrite.leads_here = g_new0(bool, text->body->blocks.count);
    find_ways_here(&overwrite);
    OldValue old = read_old_value(&overwrite);
    Operand base = text_base(text, overwrite.store->target);
    if (old == OLD_PRESENT && text_place(text, overwrite.store->target)->kind == PLACE_FIELD)
        return !copies_record(&overwrite) && !is_made_here(&overwrite, &base);
    return entry->released.routine && (old == OLD_UNKNOWN || old == OLD_PRESENT) &&
           may_be_full(&overwrite, &base);
}

static Fault fault_of(const Overwrite *overwrite, Pool *lasting) {
    const Text *text = overwrite->text;
    const char *field = place_spelling(lasting, text, overwrite->store->target) ?: "it";
    Witness released = entry_of(overwrite)->released;
    Note note = released.routine
                    ? (Note){witness_location(released),
                             pool_format(lasting, "`%s` releases only what is there by then",
                                         released.routine->function->name),
                             0}
                    : (Note){0};
    uint32_t note_count = released.routine != NULL;
    Site site = {text->function, &overwrite->store->span, NULL, NULL};
    Location where = span_location(text->unit, overwrite->store->span);
    return (Fault){{"leak", text->function->name, where,
                    pool_format(lasting, "`%s` is overwritten before it is released", field),
                    "the last pointer to the old object is lost here",
                    pool_format(lasting, "release the old value of `%s` first", field),
                    pool_copy(lasting, &note, sizeof note), note_count, RANK_LIKELY,
                    .later_note_count = note_count, .tier = TIER_DEFAULT, .object = field,
                    .origin = where, .remedy = {REMEDY_RELEASE_BEFORE, .example = note.where}},
                   .site = pool_copy(lasting, &site, sizeof site)};
}

/* The row for a fault at the store: a new one, or that of a doubt. NULL when it is told already. */
static Fault *row_for(const Statement *store, Faults *faults, Pool *lasting) {
    for (Fault *known = faults->at; known < faults->at + faults->count; known++)
        if (known->site && known->site->span == &store->span)
            return known->finding.tier == TIER_DOUBTFUL ? known : NULL;
    Fault *rows = POOL_NEW(lasting, Fault, faults->count + 1);
    for (uint32_t i = 0; i < faults->count; i++)
        rows[i] = faults->at[i];
    faults->at = rows;
    return &rows[faults->count++];
}

/* The array of a setter that is told which element to replace; else 0. */
static Slot owned_element(const Knowledge *knowledge, const Text *text, PlaceId element) {
    Operand array = text_base(text, element);
    Slot slot = array.kind ? place_slot(knowledge->program, text->module, array.place) : 0;
    uint32_t index = text_variable(text, &text_place(text, element)->subscript);
    return index - FIRST_PARAMETER < text->body->parameter_count &&
                   knowledge->table->slots[slot].owns_elements &&
                   is_named_like_setter(text->function->name)
               ? slot
               : 0;
}

/* The field or global that the store is to, or one that owns in a record that is stored whole.
 * 0 for an element of an array of records, which may lie past those in use. */
static Slot stored_slot(const Knowledge *knowledge, const Text *text, PlaceId id) {
    const Place *place = text_place(text, id), *outer = place;
    while (outer->kind == PLACE_FIELD)
        outer = text_place(text, outer->base);
    const Statement *pointer =
        outer->kind == PLACE_DEREF
            ? text_definition(text, &(Operand){OPERAND_PLACE, .place = outer->base})
            : NULL;
    if (place->kind == PLACE_INDEX)
        return owned_element(knowledge, text, id);
    if (outer->kind == PLACE_LOCAL || outer->kind == PLACE_INDEX ||
        (pointer && pointer->kind == STATEMENT_OFFSET))
        return 0;
    const Record *record = text->module->records[place->type.index];
    for (uint32_t i = 0; record && place->kind == PLACE_GLOBAL && i < record->member_count; i++)
        if (ownership_is_sure(&knowledge->table->slots[member_slot(&record->members[i])]))
            return member_slot(&record->members[i]);
    Slot slot = record ? 0 : place_slot(knowledge->program, text->module, id);
    return text_pointee(text, place->type) || ownership_is_sure(&knowledge->table->slots[slot])
               ? slot
               : 0;
}

Faults overwrites_check(const Knowledge *knowledge, const Routine *routine, Faults known,
                        Pool *lasting) {
    if (!rule_is_on(RULE_SETTER))
        return known;
    const Text *text = &knowledge->effect_table->texts[routine->number];
    for (const Statement *store = text->first; store < text->end; store++) {
        if (!store->target.index || store->kind > STATEMENT_CALL)
            continue;
        Overwrite overwrite = {
            knowledge, routine, text, store, stored_slot(knowledge, text, store->target), NULL};
        Fault *row =
            overwrite.slot && loses_old_value(overwrite) ? row_for(store, &known, lasting) : NULL;
        if (row)
            *row = fault_of(&overwrite, lasting);
    }
    return known;
}
