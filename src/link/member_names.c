#include "link/member_names.h"

#include <glib.h>

#include "link/numbering.h"

/* Records without a name that are alike and stand on one line are one record, which may thus seem
 * to hold itself. */
enum { DEEPEST_NESTING = 16 };

static bool leads_to(const Module *module, TypeId id, const Record *record) {
    const Type *type = unit_type(module->unit, id);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER)
        return leads_to(module, type->target, record);
    return module->records[id.index] == record;
}

static void append_member(GString *out, const Program *program, const Member *member, int depth);

static void append_record(GString *out, const Program *program, const Record *record, int depth) {
    if (!record->name[record_stem_length(record)]) {
        g_string_append(out, record->name);
        return;
    }
    for (uint32_t i = 0; depth < DEEPEST_NESTING && i < program->member_count; i++) {
        const Member *holder = program->members[i];
        if (holder->record != record && leads_to(holder->module, holder->field->type, record)) {
            append_member(out, program, holder, depth + 1);
            return;
        }
    }
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *holder = program->entities[i];
        if (leads_to(holder->module, holder->symbol->type, record)) {
            g_string_append(out, holder->name);
            return;
        }
    }
    g_string_append(out, "(unnamed)");
}

static void append_member(GString *out, const Program *program, const Member *member, int depth) {
    append_record(out, program, member->record, depth);
    if (*member->name)
        g_string_append_printf(out, ".%s", member->name);
}

char *member_full_name(const Program *program, const Member *member) {
    GString *out = g_string_new(NULL);
    append_member(out, program, member, 0);
    return g_string_free(out, FALSE);
}
