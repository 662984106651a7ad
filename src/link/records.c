#include "link/records.h"

#include <glib.h>
#include <string.h>

#include "base/pool.h"

/* The different records that go by one name. */
typedef struct Namesake {
    Record record;
    struct Namesake *next;
} Namesake;

static bool is_same_record(const Record *record, const Unit *unit, const Type *type) {
    if (record->type->size != type->size || record->member_count != type->members.count)
        return false;
    for (uint32_t i = 0; i < record->member_count; i++)
        if (strcmp(record->members[i].name,
                   unit_string(unit, unit->fields[type->members.first + i].name)) != 0)
            return false;
    return true;
}

static const Record *intern_record(Program *program, GHashTable *by_name, GPtrArray *all_members,
                                   const Module *module, const Type *type) {
    const Unit *unit = module->unit;
    const char *name = unit_string(unit, type->name);
    Namesake *first = g_hash_table_lookup(by_name, name);
    for (Namesake *known = first; known; known = known->next)
        if (is_same_record(&known->record, unit, type))
            return &known->record;

    Namesake *added = POOL_NEW(program->pool, Namesake, 1);
    Member *members = POOL_NEW(program->pool, Member, type->members.count);
    *added = (Namesake){{program->record_count++, name, type, members, type->members.count}, first};
    for (uint32_t i = 0; i < type->members.count; i++) {
        const Field *field = &unit->fields[type->members.first + i];
        members[i] = (Member){all_members->len, unit_string(unit, field->name), &added->record,
                              module, field};
        g_ptr_array_add(all_members, &members[i]);
    }
    g_hash_table_insert(by_name, (char *)name, added);
    return &added->record;
}

void records_link(Program *program) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        const Unit *unit = module->unit;
        module->members = POOL_NEW(program->pool, const Member *, unit->fields_count);
        module->records = POOL_NEW(program->pool, const Record *, unit->types_count);
        for (uint32_t i = 1; i < unit->types_count; i++) {
            const Type *type = &unit->types[i];
            if (!type_is_record(type) || !type->has_members)
                continue;
            const Record *record = intern_record(program, by_name, members, module, type);
            module->records[i] = record;
            for (uint32_t j = 0; j < record->member_count; j++)
                module->members[type->members.first + j] = &record->members[j];
        }
    }
    /* A unit that only passes pointers to a record means the one that others define. */
    for (Module *module = program->modules; module < program->modules + program->module_count;
         module++) {
        for (uint32_t i = 1; i < module->unit->types_count; i++) {
            const Type *type = &module->unit->types[i];
            if (!type_is_record(type) || type->has_members)
                continue;
            const Namesake *known =
                g_hash_table_lookup(by_name, unit_string(module->unit, type->name));
            if (known && !known->next)
                module->records[i] = &known->record;
        }
    }
    program->member_count = members->len;
    program->members = pool_copy(program->pool, members->pdata, members->len * sizeof(void *));
}
