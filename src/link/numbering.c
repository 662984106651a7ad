#include "link/numbering.h"

#include <glib.h>

static int compare_records(gconstpointer left, gconstpointer right) {
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    size_t length = record_stem_length(a), other_length = record_stem_length(b);
    int order = memcmp(a->name, b->name, MIN(length, other_length));
    return order ?: (int)(length - other_length) ?: strcmp(a->members->name, b->members->name);
}

static int compare_variables(gconstpointer left, gconstpointer right) {
    return strcmp((*(const Entity *const *)left)->name, (*(const Entity *const *)right)->name);
}

static void number_members(Program *program) {
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    for (uint32_t i = 0; i < program->member_count; i += program->members[i]->record->member_count)
        g_ptr_array_add(records, (Record *)program->members[i]->record);
    g_ptr_array_sort(records, compare_records);
    uint32_t number = 0;
    for (guint i = 0; i < records->len; i++) {
        const Record *record = records->pdata[i];
        for (uint32_t j = 0; j < record->member_count; j++) {
            ((Member *)&record->members[j])->number = number;
            program->members[number++] = &record->members[j];
        }
    }
}

static void number_entities(Program *program) {
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (!program->entities[i]->symbol->is_function)
            g_ptr_array_add(in_order, program->entities[i]);
    g_ptr_array_sort(in_order, compare_variables);
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (program->entities[i]->symbol->is_function)
            g_ptr_array_add(in_order, program->entities[i]);
    for (uint32_t i = 0; i < program->entity_count; i++) {
        program->entities[i] = in_order->pdata[i];
        program->entities[i]->number = i;
    }
}

void numbering_settle(Program *program) {
    number_members(program);
    number_entities(program);
}
