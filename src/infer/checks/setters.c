#include "infer/checks/setters.h"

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
} Setter;

static const Ownership *entry_of(const Setter *setter) {
    return &setter->knowledge->table->slots[setter->slot];
}

static bool is_field(const Setter *setter, const Text *text, PlaceId place) {
    return place.index &&
           place_slot(setter->knowledge->program, text->module, place) == setter->slot;
}

static bool is_new(const Knowledge *knowledge, const Text *text, const Source *source) {
    const Effects *effects =
        source->kind == SOURCE_CALL
            ? effects_of_call(knowledge->effect_table, text->module, source->call)
            : NULL;
    return effects && (effects->may_allocate || effects->makes);
}

/* Such a call may resize the old object. */
static bool is_given_field(const Setter *setter, const Statement *call) {
    return call->arguments.count &&
           is_field(setter, setter->text,
                    text_field_read(setter->text, text_argument(setter->text, call, 0)));
}

static bool stores_new_object(const Setter *setter) {
    Sources sources;
    sources_assigned(setter->text, setter->store, &sources);
    EACH_SOURCE(source, sources)
        if (!is_new(setter->knowledge, setter->text, source) ||
            is_given_field(setter, source->call))
            return false;
    return sources.count;
}

static bool may_be_new_record(const Knowledge *knowledge, const Text *text,
                              const Operand *pointer) {
    Sources sources;
    sources_of(text, pointer, &sources);
    EACH_SOURCE(source, sources)
        if (source->kind == SOURCE_ADDRESS
                ? !text_base(text, source->place).kind ||
                      text_place(text, source->place)->kind != PLACE_FIELD
                : source->kind == SOURCE_CALL &&
                      effects_of_call(knowledge->effect_table, text->module, source->call)
                          ->may_allocate)
            return true;
    return false;
}

static bool may_empty(const Setter *setter, const Routine *routine, int depth) {
    if (routine == setter->routine ||
        (routine->function && is_named_like_destructor(routine->function->name)))
        return false;
    for (const Releaser *each = entry_of(setter)->releasers; each; each = each->next)
        if (each->witness.routine == routine)
            return routine != setter->knowledge->table->holders.replacers[setter->slot];
    for (uint32_t i = 0; depth && routine->function && i < routine->callee_count; i++)
        if (may_empty(setter, routine->callees[i], depth - 1))
            return true;
    return false;
}

static uint32_t block_number(const Text *text, const Block *block) {
    return (uint32_t)(block - body_block(text->unit, text->body, (BlockId){0}));
}

/* Jumps backwards are left out: an earlier turn of a loop may have had another record. */
static void find_ways_here(const Setter *setter) {
    const Text *text = setter->text;
    const Block *home = text->blocks[setter->store - text->first];
    setter->leads_here[block_number(text, home)] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = text->body->blocks.count; i--;) {
            const Block *block = body_block(text->unit, text->body, (BlockId){i});
            for (uint32_t j = 0;
                 !setter->leads_here[i] && block->statements.first <= home->statements.first &&
                 j < block_successor_count(block);
                 j++)
                has_grown |= setter->leads_here[i] =
                    setter->leads_here[block_successor(text->unit, block, j).index];
        }
    }
}

/* It releases the old value, saves it, or writes to the field itself. */
static bool deals_with_field(const Setter *setter, const Statement *at) {
    const Text *text = setter->text;
    if (at->kind >= STATEMENT_LIVE)
        return false;
    if (is_field(setter, text, at->target) ||
        (at->kind == STATEMENT_ADDRESS && at->a.kind == OPERAND_PLACE &&
         is_field(setter, text, at->a.place)))
        return true;
    if (at->kind <= STATEMENT_CONVERT)
        return is_field(setter, text, text_field_read(text, &at->a)) &&
               !text_definition(text, &(Operand){OPERAND_PLACE, .place = at->target});
    if (at->kind != STATEMENT_CALL)
        return false;
    const Effects *effects = effects_of_call(setter->knowledge->effect_table, text->module, at);
    for (uint32_t i = 0; i < at->arguments.count; i++)
        if ((effects->may_release | effects->may_keep | effects->empties | effects->releases) &
                parameter_bit(i) &&
            is_field(setter, text, text_field_read(text, text_argument(text, at, i))))
            return true;
    const Routine *callee = calls_callee(setter->knowledge->graph, text->module, at);
    return callee && may_empty(setter, callee, DEEPEST_CALLEE);
}

typedef enum { OLD_UNKNOWN, OLD_ABSENT, OLD_PRESENT } OldValue;

/* `if (record->count == 0)`, and the store is on that side alone. */
static bool finds_count_zero(const Setter *setter, const Block *block) {
    PlaceId field = text_field_read(setter->text, &block->a);
    bool is_equal = block->operation == OPERATOR_EQUAL;
    return field.index && !text_pointee(setter->text, text_place(setter->text, field)->type) &&
           block->b.kind == OPERAND_INTEGER && !block->b.integer &&
           (is_equal || block->operation == OPERATOR_NOT_EQUAL) &&
           !setter->leads_here[(is_equal ? block->otherwise : block->next).index] &&
           place_member(setter->text->module, field) &&
           place_member(setter->text->module, field)->record ==
               slot_member(setter->knowledge->program, setter->slot)->record;
}

/* What the tests of the field on the way to the store say. */
static OldValue read_tests(const Setter *setter) {
    const Text *text = setter->text;
    OldValue old = OLD_UNKNOWN;
    for (uint32_t i = 0; i < text->body->blocks.count; i++) {
        const Block *block = body_block(text->unit, text->body, (BlockId){i});
        if (!setter->leads_here[i] || block->exit != EXIT_BRANCH ||
            block == text->blocks[setter->store - text->first])
            continue;
        if (finds_count_zero(setter, block) && rule_is_on(RULE_SET_ONCE))
            return OLD_ABSENT;
        if (!is_field(setter, text, text_field_read(text, &block->a)))
            continue;
        if (!setter->leads_here
                 [(block->operation == OPERATOR_EQUAL ? block->otherwise : block->next).index])
            return OLD_ABSENT;
        old = OLD_PRESENT;
    }
    return old;
}

static bool makes_record(const Setter *setter, const Routine *caller, const Routine *callee) {
    const Text *text = &setter->knowledge->effect_table->texts[caller->number];
    const Record *record = slot_member(setter->knowledge->program, setter->slot)->record;
    for (const Statement *call = text->first; call < text->end; call++)
        for (uint32_t i = 0; call->kind == STATEMENT_CALL && i < call->arguments.count; i++)
            if (pointee_record(text->module, text_argument(text, call, i)->type) == record &&
                calls_callee(setter->knowledge->graph, text->module, call) == callee &&
                may_be_new_record(setter->knowledge, text, text_argument(text, call, i)))
                return true;
    return false;
}

/* Is there a way into the function on which nobody has made or emptied the record? */
static bool is_reached_in_use(const Setter *setter, const Routine *routine, int depth) {
    if (routine->function && is_named_like_initialiser(routine->function->name))
        return false;
    for (uint32_t i = 0; depth && i < routine->caller_count; i++) {
        const Routine *caller = routine->callers[i];
        if (!caller->function ||
            (!may_empty(setter, caller, 1) && !makes_record(setter, caller, routine) &&
             is_reached_in_use(setter, caller, depth - 1)))
            return true;
    }
    return !depth || !routine->caller_count;
}

static bool loses_old_value(Setter setter) {
    const Text *text = setter.text;
    const Ownership *entry = entry_of(&setter);
    Operand base = text_base(text, setter.store->target);
    if (!ownership_is_sure(entry) || !entry->released.routine || !base.kind ||
        !stores_new_object(&setter) || may_be_new_record(setter.knowledge, text, &base))
        return false;
    g_autofree bool *leads_here = setter.leads_here = g_new0(bool, text->body->blocks.count);
    find_ways_here(&setter);
    for (const Statement *at = text->first; at <= setter.store; at++)
        if (leads_here[block_number(text, text->blocks[at - text->first])] &&
            (at < setter.store ? deals_with_field(&setter, at) : text_replaces_argument(text, at)))
            return false;
    OldValue old = read_tests(&setter);
    bool is_full = old == OLD_PRESENT || entry->uses & FIELD_REPLACED ||
                   (entry->evidence & EVIDENCE_BORN && is_named_like_setter(text->function->name));
    return old != OLD_ABSENT && is_full &&
           is_reached_in_use(&setter, setter.routine, DEEPEST_CALLER);
}

static Fault fault_of(const Setter *setter, Pool *lasting) {
    const Text *text = setter->text;
    const char *field = place_spelling(lasting, text, setter->store->target)
                            ?: slot_member(setter->knowledge->program, setter->slot)->name;
    Witness released = entry_of(setter)->released;
    Note note = {witness_location(released),
                 pool_format(lasting, "`%s` releases only what is there by then",
                             released.routine->function->name),
                 0};
    Site site = {text->function, &setter->store->span, NULL, NULL};
    Location where = span_location(text->unit, setter->store->span);
    return (Fault){{"leak", text->function->name, where,
                    pool_format(lasting, "`%s` is overwritten before it is released", field),
                    "the last pointer to the old object is lost here",
                    pool_format(lasting, "release the old value of `%s` first", field),
                    pool_copy(lasting, &note, sizeof note), 1, RANK_LIKELY, .later_note_count = 1,
                    .tier = TIER_DEFAULT, .object = field, .origin = where,
                    .remedy = {REMEDY_RELEASE_BEFORE, .example = note.where}},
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

/* An element may lie past those in use, and what a `void *` holds is told by a tag. */
static bool is_plain_field(const Text *text, const Place *place) {
    const Type *pointee = text_pointee(text, place->type);
    if (place->kind != PLACE_FIELD || !pointee || pointee->kind == TYPE_VOID)
        return false;
    while (place->kind == PLACE_FIELD)
        place = text_place(text, place->base);
    const Statement *pointer =
        place->kind == PLACE_DEREF
            ? text_definition(text, &(Operand){OPERAND_PLACE, .place = place->base})
            : NULL;
    return place->kind == PLACE_DEREF && !(pointer && pointer->kind == STATEMENT_OFFSET);
}

Faults setters_check(const Knowledge *knowledge, const Routine *routine, Faults known,
                     Pool *lasting) {
    if (!rule_is_on(RULE_SETTER) || is_named_like_builder(routine->function->name))
        return known;
    const Text *text = &knowledge->effect_table->texts[routine->number];
    for (const Statement *store = text->first; store < text->end; store++) {
        const Place *target = store->target.index && store->kind <= STATEMENT_CALL
                                  ? text_place(text, store->target)
                                  : NULL;
        if (!target || !is_plain_field(text, target))
            continue;
        Setter setter = {knowledge,
                         routine,
                         text,
                         store,
                         place_slot(knowledge->program, text->module, store->target),
                         NULL};
        Fault *row =
            setter.slot && loses_old_value(setter) ? row_for(store, &known, lasting) : NULL;
        if (row)
            *row = fault_of(&setter, lasting);
    }
    return known;
}
