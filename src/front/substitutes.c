#include "front/substitutes.h"

#include "base/overlay.h"
#include "base/paths.h"
#include "front/spans.h"
#include "front/watch.h"
#include "project/job/wire.h"

static bool is_source(const char *path) {
    return g_str_has_suffix(path, ".c");
}

/* clang can be given texts, but knows of no way to hide a file or to turn a link. */
static GVariant *take_redirections(GVariant *given) {
    GVariantBuilder texts;
    g_variant_builder_init(&texts, G_VARIANT_TYPE(SUBSTITUTES_TYPE));
    g_autoptr(GHashTable) redirections = overlay_new();
    for (size_t i = 0; i < g_variant_n_children(given); i++) {
        g_autoptr(GVariant) child = g_variant_get_child_value(given, i), value = NULL;
        const char *path;
        g_variant_get(child, "(^&ay@ay)", &path, &value);
        g_autoptr(GBytes) substitute = g_variant_get_data_as_bytes(value);
        if (overlay_is_redirection(substitute))
            g_hash_table_insert(redirections, g_strdup(path), g_steal_pointer(&substitute));
        else
            g_variant_builder_add_value(&texts, child);
    }
    if (g_hash_table_size(redirections))
        watch_redirect(g_steal_pointer(&redirections));
    return g_variant_ref_sink(g_variant_builder_end(&texts));
}

Substitutes substitutes_new(GVariant *given) {
    GVariant *all = take_redirections(given);
    Substitutes substitutes = {all, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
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
