/* Paths and flags travel as byte strings: they need not be UTF-8. */
#include "project/job/source.h"

GVariant *source_pack(const Source *source) {
    return g_variant_new("(^ay^ay^aay)", source->path, source->folder, source->flags);
}

Source *source_unpack(GVariant *packed) {
    Source *source = g_new(Source, 1);
    g_variant_get(packed, "(^ay^ay^aay)", &source->path, &source->folder, &source->flags);
    return source;
}

Source *source_copy(const Source *source) {
    g_autoptr(GVariant) packed = g_variant_ref_sink(source_pack(source));
    return source_unpack(packed);
}

void source_free(Source *source) {
    g_free(source->path);
    g_free(source->folder);
    g_strfreev(source->flags);
    g_free(source);
}

bool source_names_headers(const Source *source) {
    guint count = g_strv_length(source->flags);
    return count && g_str_has_prefix(source->flags[count - 1], FLAG_WHOLE_HEADER);
}
