#include "front/substitutes.h"

#include "base/paths.h"
#include "front/spans.h"
#include "project/wire.h"

static bool is_source(const char *path) {
    return g_str_has_suffix(path, ".c");
}

Substitutes substitutes_new(GVariant *all) {
    Substitutes substitutes = {g_variant_ref(all), g_ptr_array_new(),
                               g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < g_variant_n_children(all); i++) {
        GVariant *child = g_variant_get_child_value(all, i);
        const char *path;
        g_variant_get(child, "(^&ay@ay)", &path, NULL);
        if (is_source(path))
            g_hash_table_insert(substitutes.sources, (char *)path, child);
        else
            g_ptr_array_add(substitutes.headers, child);
    }
    return substitutes;
}

GVariant *substitutes_for(const Substitutes *substitutes, const char *source) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_copy(substitutes->headers, NULL, NULL);
    g_autofree char *resolved = path_resolve(source);
    GVariant *own = g_hash_table_lookup(substitutes->sources, source)
                        ?: g_hash_table_lookup(substitutes->sources, resolved);
    if (own)
        g_ptr_array_add(chosen, own);
    return g_variant_new_array(g_variant_type_element(G_VARIANT_TYPE(SUBSTITUTES_TYPE)),
                               (GVariant **)chosen->pdata, chosen->len);
}

static void note_inclusion(CXFile file, G_GNUC_UNUSED CXSourceLocation *includers, unsigned depth,
                           CXClientData has_source) {
    g_autofree char *path = file_path(file);
    *(bool *)has_source |= depth && is_source(path);
}

bool includes_a_source(CXTranslationUnit tu) {
    bool has_source = false;
    clang_getInclusions(tu, note_inclusion, &has_source);
    return has_source;
}
