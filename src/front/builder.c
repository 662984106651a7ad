/* The life of a unit's tables, and its strings. */
#include "front/builder.h"

#include <string.h>
#include <xxhash.h>

#include "front/spans.h"
#include "front/types.h"

#define obstack_chunk_alloc g_malloc
#define obstack_chunk_free g_free

void builder_open(Builder *builder, CXTranslationUnit tu) {
    *builder = (Builder){.tu = tu};
#define X(Row, table) builder->table = g_array_sized_new(false, true, sizeof(Row), 256);
    UNIT_TABLES(X)
#undef X
    GArray *with_empty_row[] = {builder->strings, builder->types, builder->fields, builder->symbols,
                                builder->places};
    for (size_t i = 0; i < G_N_ELEMENTS(with_empty_row); i++)
        g_array_set_size(with_empty_row[i], 1);

    CXTargetInfo target = clang_getTranslationUnitTargetInfo(tu);
    builder->pointer_size = clang_TargetInfo_getPointerWidth(target) / 8;
    clang_TargetInfo_dispose(target);

    builder->files = spans_new_files();
    builder->type_notes = types_new_notes();
    builder->definitions = g_array_new(false, false, sizeof(CXCursor));
    obstack_begin(&builder->nodes, 1 << 18);
}

Unit builder_view(const Builder *builder) {
    Unit unit = {.has_annotations = builder->has_annotations};
#define X(Row, table)                                                                              \
    unit.table = (const Row *)builder->table->data;                                                \
    unit.table##_count = builder->table->len;
    UNIT_TABLES(X)
#undef X
    return unit;
}

void builder_close(Builder *builder) {
#define X(Row, table) g_array_unref(builder->table);
    UNIT_TABLES(X)
#undef X
    IndexMap *maps[] = {&builder->string_rows, &builder->file_rows,   &builder->type_rows,
                        &builder->shape_rows,  &builder->record_rows, &builder->field_rows,
                        &builder->symbol_rows};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        index_map_clear(maps[i]);
    g_array_unref(builder->files);
    g_array_unref(builder->type_notes);
    g_array_unref(builder->definitions);
    g_clear_pointer(&builder->functions_by_name, g_hash_table_unref);
    g_clear_pointer(&builder->refused_releasers, g_array_unref);
    obstack_free(&builder->nodes, NULL);
}

StringId intern_bytes(Builder *builder, const char *text, size_t length) {
    if (!length)
        return (StringId){0};
    uint64_t hash = XXH3_64bits(text, length);
    StringId id = {index_map_get(&builder->string_rows, hash)};
    if (!id.index) {
        id.index = builder->strings->len;
        g_array_append_vals(builder->strings, text, length);
        g_array_append_vals(builder->strings, "", 1);
        index_map_put(&builder->string_rows, hash, id.index);
    }
    return id;
}

StringId intern(Builder *builder, const char *text) {
    return intern_bytes(builder, text, text ? strlen(text) : 0);
}

StringId intern_clang(Builder *builder, CXString text) {
    StringId id = intern(builder, clang_getCString(text));
    clang_disposeString(text);
    return id;
}

StringId join_lists(Builder *builder, StringId first, StringId second) {
    if (!first.index)
        return second;
    if (!second.index || first.index == second.index)
        return first;
    g_auto(GStrv) known = g_strsplit(text_of(builder, first), ";", -1);
    g_auto(GStrv) added = g_strsplit(text_of(builder, second), ";", -1);
    g_autoptr(GString) joined = g_string_new(text_of(builder, first));
    for (char **item = added; *item; item++)
        if (!g_strv_contains((const char *const *)known, *item))
            g_string_append_printf(joined, ";%s", *item);
    return intern(builder, joined->str);
}
