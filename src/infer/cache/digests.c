#include "infer/cache/digests.h"

#include <xxhash.h>

#include "base/index_map.h"
#include "link/numbering.h"

typedef struct {
    const Knowledge *knowledge;
    Digests digests;
    Digest *declarations; /* by entity */
} Digester;

Digest digest_bytes(Digest digest, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, digest);
}

Digest digest_text(Digest digest, const char *text) {
    return digest_bytes(digest, text, strlen(text));
}

static Slot first_slot(const Record *record) {
    return record && record->member_count ? member_slot(record->members) : 0;
}

/* A record counts by its slots, which the world describes. */
static Digest add_type(Digest digest, const Module *module, TypeId id) {
    const Unit *unit = module->unit;
    const Type *type = unit_type(unit, id);
    digest = DIGEST(digest, type->kind, type->is_const, type->is_signed, type->is_variadic,
                    type->is_noreturn, type->size, first_slot(module->records[id.index]));
    if (type->tags.index)
        digest = digest_text(digest, unit_string(unit, type->tags));
    for (uint32_t i = 0; type->kind == TYPE_FUNCTION && i < type->members.count; i++)
        digest = add_type(digest, module, unit->fields[type->members.first + i].type);
    return type->target.index ? add_type(digest, module, type->target) : digest;
}

static void find_identities(const Program *program, Digest *identities) {
    IndexMap taken = {0};
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *entity = program->entities[i];
        const Unit *unit = entity->module->unit;
        Digest identity = digest_text(0, entity->name);
        if (entity->symbol->is_internal)
            identity = digest_text(identity, unit_string(unit, entity->symbol->span.file));
        /* Namesakes are told apart by their order. Each first one counts the others. */
        uint32_t earlier = index_map_get(&taken, identity);
        index_map_put(&taken, identity, earlier + 1);
        identities[i] = DIGEST(identity, earlier);
    }
    index_map_clear(&taken);
}

static Digest digest_declaration(const Digester *digester, const Entity *entity) {
    const Knowledge *knowledge = digester->knowledge;
    const Unit *unit = entity->module->unit;
    const Symbol *symbol = entity->symbol;
    Digest digest =
        DIGEST(digester->digests.identities[entity->number], entity->is_noreturn,
               symbol->is_function, symbol->is_internal, symbol->is_defined, symbol->is_weak,
               symbol->is_inline, symbol->is_from_system, symbol->returns_twice, symbol->is_pure,
               symbol->takes_format, knowledge->graph->by_entity[entity->number] != NULL,
               models_digest(knowledge->models, entity));
    digest = digest_text(digest, unit_string(unit, symbol->attributes));
    digest = DIGEST(digest, entity->body ? 1 + entity->body->parameter_count : 0,
                    knowledge->effect_table->of_entity[entity->number].may_keep);
    const Allocation *allocation = &symbol->allocation;
    digest = digest_text(digest, unit_string(unit, allocation->releaser));
    digest = digest_text(digest, unit_string(unit, allocation->family));
    digest =
        DIGEST(digest, allocation->takes, allocation->holds, allocation->released_argument,
               allocation->has_more_releasers, allocation->is_malloc, allocation->returns_owned,
               allocation->has_alloc_size, allocation->returns_nonnull);
    return add_type(digest, entity->module, symbol->type);
}

static Digest identity_of(const Digester *digester, const Routine *routine) {
    if (!routine)
        return 0;
    if (routine->function)
        return digester->declarations[routine->function->number];
    Digest digest = routine->targets.is_open;
    for (uint32_t i = 0; i < routine->targets.count; i++)
        digest = DIGEST(digest, digester->declarations[routine->targets.functions[i]->number]);
    return digest;
}

static Digest add_record(Digest digest, const Digester *digester, const Record *record) {
    const Handle *handle = &digester->knowledge->usage->handles[record->number];
    digest = digest_bytes(digest, record->name, record_stem_length(record));
    return DIGEST(digest, record->type->kind, record->type->size, record->type->is_from_system,
                  member_slot(handle->pointer), handle->bit_offset,
                  identity_of(digester, handle->release));
}

/* Links are judged after the walks, and their uses hold addresses, which differ from run to run. */
static Digest add_usage(Digest digest, const SlotUsage *usage) {
    SlotUsage read_by_walks;
    memcpy(&read_by_walks, usage, sizeof *usage);
    read_by_walks.link_use_count = 0;
    memset(read_by_walks.link_uses, 0, sizeof usage->link_uses);
    return digest_bytes(digest, &read_by_walks, sizeof *usage);
}

static Digest digest_world(Digester *digester, CacheKey models) {
    const Program *program = digester->knowledge->program;
    const Usage *usage = digester->knowledge->usage;
    Digest digest = DIGEST(0, models.low, models.high);
    for (uint32_t i = 0; i < program->member_count; i++) {
        const Member *member = program->members[i];
        const Field *field = member->field;
        if (member == member->record->members)
            digest = add_record(digest, digester, member->record);
        digest = digest_text(digest, member->name);
        digest = digest_text(digest, unit_string(member->module->unit, field->attributes));
        digest = DIGEST(add_type(digest, member->module, field->type), field->bit_offset,
                        field->bit_width);
    }
    uint32_t variables = 0;
    while (variables < program->entity_count && !program->entities[variables]->symbol->is_function)
        variables++;
    digest = digest_bytes(digest, digester->declarations, variables * sizeof(Digest));
    for (uint32_t i = 0; i < usage->release_count; i++)
        digest = DIGEST(digest, identity_of(digester, usage->releases[i]));
    digester->digests.slot_count = 1 + program->member_count + variables;
    for (Slot slot = 0; slot < digester->digests.slot_count; slot++)
        digest = add_usage(digest, &usage->slots[slot]);
    return digest;
}

static Digest digest_module(const Digester *digester, const Module *module, Digest unit) {
    Digest digest = DIGEST(digester->digests.world, unit);
    for (uint32_t i = 1; i < module->unit->symbols_count; i++)
        digest = DIGEST(digest, digester->declarations[module->entities[i]->number]);
    for (uint32_t i = 1; i < module->unit->types_count; i++)
        if (module->records[i])
            digest = DIGEST(digest, i, first_slot(module->records[i]));
    return digest;
}

/* Which targets only stand in until a hook is set is told by what they do. */
static Digest add_choice(Digest digest, const EffectTable *effects, const Routine *choice) {
    for (uint32_t i = 0; i < choice->targets.count; i++) {
        const Entity *target = choice->targets.functions[i];
        const Effects *theirs = &effects->of_entity[target->number];
        digest = DIGEST(digest, theirs->returns_null, theirs->escapes, theirs->disposes,
                        target->body && target->body->blocks.count == 1);
    }
    const Effects *ours = &effects->of_choice[choice->number];
    return digest_bytes(digest, ours, sizeof *ours);
}

static Digest digest_routine(const Digester *digester, const Routine *routine, Digest module) {
    const Knowledge *knowledge = digester->knowledge;
    Digest digest =
        DIGEST(module, identity_of(digester, routine), routine->cycle_size != 0,
               routine->is_address_taken, knowledge->usage->serves_release[routine->number],
               knowledge->usage->precedes_handles[routine->number]);
    const Entity *function = routine->function;
    if (!function)
        return add_choice(digest, knowledge->effect_table, routine);
    const Unit *unit = function->module->unit;
    Rows rows = body_statements(unit, function->body);
    for (uint32_t i = 0; i < rows.count; i++) {
        const Statement *call = &unit->statements[rows.first + i];
        if (call->kind == STATEMENT_CALL && call->a.kind != OPERAND_SYMBOL)
            digest = DIGEST(digest, identity_of(digester, calls_callee(knowledge->graph,
                                                                       function->module, call)));
    }
    digest = digest_bytes(digest, knowledge->effect_table->beliefs[routine->number],
                          rows.count * sizeof(Belief));
    return DIGEST(digest, function->body->fingerprint);
}

Digests digests_find(const Knowledge *knowledge, const CacheKey *unit_keys, CacheKey models,
                     Pool *pool) {
    const Program *program = knowledge->program;
    const CallGraph *graph = knowledge->graph;
    Digester digester = {knowledge,
                         {.identities = POOL_NEW(pool, Digest, program->entity_count),
                          .routines = POOL_NEW(pool, Digest, graph->routine_count)},
                         POOL_NEW(pool, Digest, program->entity_count)};
    find_identities(program, digester.digests.identities);
    for (uint32_t i = 0; i < program->entity_count; i++)
        digester.declarations[i] = digest_declaration(&digester, program->entities[i]);
    digester.digests.world = digest_world(&digester, models);
    Digest *modules = POOL_NEW(pool, Digest, program->module_count);
    digester.digests.units = POOL_NEW(pool, Digest, program->module_count);
    for (uint32_t i = 0; i < program->module_count; i++) {
        digester.digests.units[i] = DIGEST(0, unit_keys[i].low, unit_keys[i].high);
        modules[i] = digest_module(&digester, &program->modules[i], digester.digests.units[i]);
    }
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        const Routine *routine = graph->routines[i];
        digester.digests.routines[i] =
            digest_routine(&digester, routine, modules[routine_module(routine) - program->modules]);
    }
    return digester.digests;
}
