/* A unit while it is being lowered: its growing tables, and what maps libclang's objects to rows.
 *
 * Rows are added on first use, so their order follows from the source alone. Adding a row may move
 * its table: hold ids, not pointers.
 */
#ifndef TENURE_FRONT_BUILDER_H
#define TENURE_FRONT_BUILDER_H

#include <clang-c/Index.h>
#include <glib.h>
#include <obstack.h>

#include "base/index_map.h"
#include "ir/ir.h"

typedef struct {
    CXTranslationUnit tu;
#define X(Row, table) GArray *table;
    UNIT_TABLES(X)
#undef X
    IndexMap string_rows;
    bool has_annotations;
    unsigned pointer_size;

    GArray *files;        /* spans.c */
    bool has_substitutes; /* a file on disk may not be what was parsed */
    IndexMap file_rows;
    GArray *type_notes; /* types.c */
    IndexMap type_rows, shape_rows, record_rows, field_rows;
    IndexMap symbol_rows; /* symbols.c: by each declaration met */
    GHashTable *functions_by_name;
    GArray *refused_releasers; /* allocation.c */
    bool lacks_declaration;    /* a function named by an attribute could not be found */

    GArray *definitions;  /* of CXCursor: bodies and initialisers to lower, in the order met */
    struct obstack nodes; /* syntax.c */
} Builder;

#define ROW(array, Row, at) (&g_array_index(array, Row, at))

void builder_open(Builder *builder, CXTranslationUnit tu);
/* A view of the tables as they are now. */
Unit builder_view(const Builder *builder);
void builder_close(Builder *builder);

StringId intern_bytes(Builder *builder, const char *text, size_t length);
StringId intern(Builder *builder, const char *text);
/* Disposes of the string. */
StringId intern_clang(Builder *builder, CXString text);
/* The items of two `;`-separated lists, each once. */
StringId join_lists(Builder *builder, StringId first, StringId second);

static inline const char *text_of(const Builder *builder, StringId id) {
    return builder->strings->data + id.index;
}

static inline Type *type_row(const Builder *builder, TypeId id) {
    return ROW(builder->types, Type, id.index);
}

static inline Field *field_row(const Builder *builder, FieldId id) {
    return ROW(builder->fields, Field, id.index);
}

static inline Symbol *symbol_row(const Builder *builder, SymbolId id) {
    return ROW(builder->symbols, Symbol, id.index);
}

static inline Place *place_row(const Builder *builder, PlaceId id) {
    return ROW(builder->places, Place, id.index);
}

/* The address of the syntax node behind a cursor. clang_equalCursors also compares how the node was
 * reached, so it can tell a label from itself. */
static inline uint64_t cursor_key(CXCursor cursor) {
    return (uintptr_t)cursor.data[clang_isDeclaration(cursor.kind) ? 0 : 1];
}

#endif
