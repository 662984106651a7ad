/* Paths are compared as text: a folder has one spelling within a run. */
#include "base/moving.h"

#include <string.h>

const char *path_past(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (!path[length] || path[length] == '/') ? path + length
                                                                                    : NULL;
}

static GVariant *move_string(Move move, GVariant *value) {
    const char *text = g_variant_get_bytestring(value), *rest = path_past(move.from, text);
    if (!rest)
        return *text != '/' && strstr(text, move.from) ? NULL : g_variant_ref(value);
    g_autofree char *moved = g_strconcat(move.to, rest, NULL);
    return g_variant_ref_sink(g_variant_new_bytestring(moved));
}

GVariant *move_variant(Move move, GVariant *value) {
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_BYTESTRING))
        return move_string(move, value);
    if (!g_variant_is_container(value))
        return g_variant_ref(value);
    g_auto(GVariantBuilder) copy = G_VARIANT_BUILDER_INIT(g_variant_get_type(value));
    for (size_t i = 0; i < g_variant_n_children(value); i++) {
        g_autoptr(GVariant) child = g_variant_get_child_value(value, i);
        g_autoptr(GVariant) moved = move_variant(move, child);
        if (!moved)
            return NULL;
        g_variant_builder_add_value(&copy, moved);
    }
    return g_variant_ref_sink(g_variant_builder_end(&copy));
}
