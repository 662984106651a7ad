#include "infer/floods.h"

enum { FEWEST_CALLERS = 8 };

static bool is_first_with_premise(const Findings *findings, uint32_t index) {
    for (uint32_t i = 0; i < index; i++)
        if (!g_strcmp0(findings->premises[i], findings->premises[index]))
            return false;
    return findings->premises[index];
}

GHashTable *floods_find(const Inference *inference) {
    const CallGraph *graph = inference->graph;
    g_autoptr(GHashTable) blamed_by = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        const Findings *findings = &inference->analyses[i].findings;
        for (uint32_t j = 0; j < findings->count; j++) {
            char *name = (char *)findings->premises[j];
            if (is_first_with_premise(findings, j) && findings->at[j].rank != RANK_NEEDS_NO_MEMORY)
                g_hash_table_insert(
                    blamed_by, name,
                    GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(blamed_by, name)) + 1));
        }
    }
    GHashTable *misread = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        const Routine *routine = graph->routines[i];
        guint count =
            routine->function
                ? GPOINTER_TO_UINT(g_hash_table_lookup(blamed_by, routine->function->name))
                : 0;
        if (count >= FEWEST_CALLERS && 2 * count > routine->caller_count)
            g_hash_table_add(misread, (char *)routine->function->name);
    }
    return misread;
}
