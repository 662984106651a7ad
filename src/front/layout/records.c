/* A struct or union as clang lays it out. libclang gives offsets but not the alignment that a field
 * was placed by, so that is put together from its attributes.
 */
#include <string.h>

#include "front/layout/survey.h"
#include "layout/engine/c_rules.h"
#include "layout/views/views.h"

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields) {
    g_array_append_val((GArray *)fields, field);
    return CXVisit_Continue;
}

GArray *fields_of(CXType record) {
    GArray *fields = g_array_new(false, false, sizeof(CXCursor));
    clang_Type_visitFields(record, collect_field, fields);
    return fields;
}

CXType element_of(CXType type) {
    for (;;) {
        type = clang_getCanonicalType(type);
        if (type.kind != CXType_Atomic && !is_array(type))
            return type;
        type = is_array(type) ? clang_getArrayElementType(type) : clang_Type_getValueType(type);
    }
}

static bool declares(CXCursor record, CXType type) {
    return clang_equalCursors(clang_getTypeDeclaration(clang_getCanonicalType(type)), record);
}

/* The field of the enclosing struct whose type is this unnamed one, if there is such a field. */
static CXCursor field_that_holds(CXCursor record) {
    CXCursor parent = clang_getCursorSemanticParent(record);
    if (parent.kind != CXCursor_StructDecl && parent.kind != CXCursor_UnionDecl)
        return clang_getNullCursor();
    g_autoptr(GArray) fields = fields_of(type_of(parent));
    guint index = 0;
    while (index < fields->len && !declares(record, type_of(cursor_at(fields, index))))
        index++;
    return cursor_at(fields, index);
}

/* An unnamed member's fields belong to the type around it, and so does all that is told of it. */
static const char *name_of(Survey *survey, CXCursor record) {
    if (!clang_Cursor_isAnonymous(record))
        return spelling_of(survey, record);
    CXCursor field = field_that_holds(record);
    if (clang_Cursor_isNull(field)) {
        Site site = site_of(survey, record);
        return catalog_anonymous_name(survey->catalog,
                                      &(Layout){.file = site.file, .line = site.line});
    }
    const char *owner = name_of(survey, clang_getCursorSemanticParent(record));
    if (clang_Cursor_isAnonymousRecordDecl(record))
        return owner;
    return catalog_format(survey->catalog, "%s::%s", owner, spelling_of(survey, field));
}

const char *record_name(Survey *survey, CXType type) {
    type = element_of(type);
    return type.kind == CXType_Record ? name_of(survey, clang_getTypeDeclaration(type)) : NULL;
}

static bool has_attribute(CXCursor declaration, enum CXCursorKind kind) {
    if (!clang_Cursor_hasAttrs(declaration))
        return false;
    g_autoptr(GArray) children = children_of(declaration);
    for (guint i = 0; i < children->len; i++)
        if (cursor_at(children, i).kind == kind)
            return true;
    return false;
}

/* `#pragma pack` leaves an attribute that libclang does not name and that has no text. */
static bool is_under_pragma_pack(CXCursor record) {
    g_autoptr(GArray) children = children_of(record);
    for (guint i = 0; i < children->len; i++)
        if (cursor_at(children, i).kind == CXCursor_UnexposedAttr &&
            clang_Range_isNull(clang_getCursorExtent(cursor_at(children, i))))
            return true;
    return false;
}

/* What `_Alignas` or `aligned` asks for, where that is a plain number; otherwise 0. */
static uint64_t requested_alignment(Survey *survey, CXCursor field) {
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new(
            "(?:_Alignas|alignas|aligned)\\(+(?:(\\d+)[uUlL]*\\)+(?! ?[-+*/<>]))?", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    uint64_t largest = 0;
    for (g_regex_match(pattern, keep_string(survey, clang_getCursorPrettyPrinted(field, NULL)), 0,
                       &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        uint64_t value = digits ? g_ascii_strtoull(digits, NULL, 10) : 0;
        if (!is_power_of_two(value))
            return 0;
        largest = MAX(largest, value);
    }
    return largest;
}

/* An alignment that is an expression is taken to be the largest that the offset allows. Too large
 * a one can only hide a better order. */
static uint64_t stated_alignment(Survey *survey, CXCursor cursor, const LayoutField *field,
                                 const Layout *owner) {
    bool is_packed = has_attribute(cursor, CXCursor_PackedAttr) ||
                     has_attribute(clang_getCursorSemanticParent(cursor), CXCursor_PackedAttr);
    uint64_t least = is_packed ? 1 : field->shape.align;
    if (!has_attribute(cursor, CXCursor_AlignedAttr))
        return is_packed;
    uint64_t bound = field_offset(field) | owner->shape.align, possible = bound & -bound;
    uint64_t requested = requested_alignment(survey, cursor);
    return MIN(possible, requested ? MAX(requested, least) : possible);
}

static bool is_contended(Survey *survey, CXType type) {
    for (;;) {
        if (type.kind == CXType_Elaborated) {
            type = clang_Type_getNamedType(type);
        } else if (is_array(type)) {
            type = clang_getArrayElementType(type);
        } else if (type.kind == CXType_Typedef || type.kind == CXType_Record) {
            CXCursor declaration = clang_getTypeDeclaration(type);
            if (names_contended_type(spelling_of(survey, declaration)))
                return true;
            type = clang_getTypedefDeclUnderlyingType(declaration);
        } else {
            return clang_getCanonicalType(type).kind == CXType_Atomic;
        }
    }
}

static bool runs_on(CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind != CXType_Record || clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl)
        return is_array(type) && clang_getArraySize(type) <= 0;
    g_autoptr(GArray) fields = fields_of(type);
    return fields->len && runs_on(type_of(cursor_at(fields, fields->len - 1)));
}

static const char *kind_of_number(CXType type) {
    if (type.kind == CXType_Bool)
        return "bool";
    if (type.kind > CXType_Bool && type.kind <= CXType_Int128)
        return type.kind <= CXType_UInt128 ? "u" : "i";
    return type.kind == CXType_Enum ? "enum" : type.kind == CXType_Complex ? "complex" : "f";
}

/* See LayoutField.underlying. */
static void append_underlying(Survey *survey, GString *text, CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Atomic) {
        append_underlying(survey, text, clang_Type_getValueType(type));
    } else if (type.kind == CXType_Pointer) {
        append_underlying(survey, g_string_append_c(text, '*'), clang_getPointeeType(type));
    } else if (is_array(type) || type.kind == CXType_Vector || type.kind == CXType_ExtVector) {
        g_string_append_printf(text, "[%lld]", MAX(clang_getNumElements(type), 0));
        append_underlying(survey, text, clang_getElementType(type));
    } else if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto) {
        g_string_append(text, "fn(");
        for (int i = 0; i < clang_getNumArgTypes(type); i++) {
            append_underlying(survey, text, clang_getArgType(type, i));
            g_string_append_c(text, ',');
        }
        append_underlying(survey, g_string_append_c(text, ')'), clang_getResultType(type));
    } else if (type.kind == CXType_Record) {
        CXCursor record = clang_getTypeDeclaration(type);
        g_string_append(text,
                        clang_Cursor_isAnonymous(record) ? "{}" : spelling_of(survey, record));
    } else if (type.kind == CXType_Void) {
        g_string_append(text, "void");
    } else {
        g_string_append_printf(text, "%s%lld", kind_of_number(type),
                               clang_Type_getSizeOf(type) * 8);
    }
}

static const char *underlying_of(Survey *survey, CXType type) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_underlying(survey, text, type);
    return catalog_text(survey->catalog, text->str);
}

static bool lay_out(Survey *survey, CXCursor record, Layout *layout);

static LayoutField read_field(Survey *survey, CXCursor cursor, const Layout *owner) {
    CXType type = clang_getCursorType(cursor);
    CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(type));
    bool is_unnamed =
        type_of(cursor).kind == CXType_Record && clang_Cursor_isAnonymous(declaration);
    long long size = clang_Type_getSizeOf(type), align = clang_Type_getAlignOf(type);
    LayoutField field = {
        .name = is_unnamed && clang_Cursor_isAnonymousRecordDecl(declaration)
                    ? ""
                    : spelling_of(survey, cursor),
        .type_name = !is_unnamed ? keep_string(survey, clang_getTypeSpelling(type))
                     : declaration.kind == CXCursor_UnionDecl ? "union {...}"
                                                              : "struct {...}",
        .underlying = survey->facts ? NULL : underlying_of(survey, type),
        .shape = {.size = MAX(size, 0), .align = MAX(align, 1)},
        .bit_offset = clang_Cursor_getOffsetOfField(cursor),
        .is_bit_field = clang_Cursor_isBitField(cursor),
        .is_tail = runs_on(type),
        .is_contended = is_contended(survey, type),
    };
    field.bit_width = field.is_bit_field ? clang_getFieldDeclBitWidth(cursor) : 0;
    field.align = stated_alignment(survey, cursor, &field, owner);
    Layout *inner = is_unnamed ? catalog_allocate(survey->catalog, 1, sizeof *inner) : NULL;
    if (inner && lay_out(survey, declaration, inner)) {
        inner->name = "";
        field.inner = inner;
    }
    return field;
}

/* Fails on a struct that has errors. */
static bool lay_out(Survey *survey, CXCursor record, Layout *layout) {
    CXType type = type_of(record);
    long long size = clang_Type_getSizeOf(type), align = clang_Type_getAlignOf(type);
    if (size < 0 || align <= 0 || size >= (long long)LAYOUT_SIZE_LIMIT ||
        clang_isInvalidDeclaration(record))
        return false;
    Site site = site_at(survey, clang_getCursorLocation(record));
    g_autoptr(GArray) fields = fields_of(type);
    *layout = (Layout){
        .name = name_of(survey, record),
        .file = site.file,
        .line = site.line,
        .kind = record.kind == CXCursor_UnionDecl ? LAYOUT_UNION : LAYOUT_STRUCT,
        .shape = {.size = size, .align = align},
        .fields = {catalog_allocate(survey->catalog, fields->len, sizeof(LayoutField)),
                   fields->len},
        .is_packed = has_attribute(record, CXCursor_PackedAttr) || is_under_pragma_pack(record),
    };
    bool has_packed_field = false;
    for (guint i = 0; i < fields->len; i++) {
        if (clang_Cursor_getOffsetOfField(cursor_at(fields, i)) < 0)
            return false;
        layout->fields.items[i] = read_field(survey, cursor_at(fields, i), layout);
        has_packed_field |= has_attribute(cursor_at(fields, i), CXCursor_PackedAttr);
    }
    c_infer_packing(layout, align);
    layout->is_packed |= has_packed_field;
    return true;
}

static void tell_last_array(Survey *survey, const char *name, CXType type, Site site) {
    if (is_array(type))
        tell(survey, clang_getArraySize(type) > 1 ? FACT_ENDS_IN_ARRAY : FACT_ENDS_IN_ONE, name, "",
             site);
    if (type.kind != CXType_Record)
        return;
    g_autoptr(GArray) fields = fields_of(type);
    bool is_union = clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl;
    for (guint i = is_union ? 0 : fields->len - 1; i < fields->len; i++)
        tell_last_array(survey, name, type_of(cursor_at(fields, i)), site);
}

/* An unnamed member goes by the name of the type around it, which is not overlaid itself. */
static void tell_overlaid(Survey *survey, CXType member, Site site) {
    if (!clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(member))) {
        tell(survey, FACT_FIXED_BYTES, record_name(survey, member),
             "is in a union, whose other members may read its bytes", site);
        return;
    }
    g_autoptr(GArray) fields = fields_of(member);
    for (guint i = 0; i < fields->len; i++)
        tell_overlaid(survey, type_of(cursor_at(fields, i)), site);
}

static void tell_members(Survey *survey, CXCursor record, const Layout *layout,
                         const GArray *fields) {
    Site site = site_of(survey, record);
    if (!clang_Cursor_isAnonymousRecordDecl(record))
        tell_last_array(survey, layout->name, type_of(record), site);
    tell_range(survey, FACT_DECLARATION, layout->name, clang_getCursorExtent(record));
    if (layout->is_packed)
        tell(survey, FACT_FIXED_BYTES, layout->name,
             "is packed, as the types of a file or wire format are", site);
    unsigned volatiles = 0;
    for (guint i = 0; i < fields->len; i++) {
        const char *member = record_name(survey, type_of(cursor_at(fields, i)));
        const char *type_name = layout->fields.items[i].type_name;
        /* One may be a flag that another thread sets. */
        if (clang_isVolatileQualifiedType(type_of(cursor_at(fields, i))) &&
            !strstr(type_name, "sig_atomic_t") && ++volatiles > 1)
            tell(survey, FACT_FIXED_BYTES, layout->name,
                 "has volatile fields, as a device's registers do", site);
        bool is_unnamed = !*layout->fields.items[i].name;
        if (member && !is_unnamed)
            tell(survey, FACT_CONTAINS, layout->name, member, site);
        if (layout->kind == LAYOUT_UNION && fields->len > 1)
            tell_overlaid(survey, type_of(cursor_at(fields, i)), site);
    }
}

json_t *type_if_new(Survey *survey, const Layout *layout) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_type_json(text, layout);
    return g_hash_table_add(survey->told, g_strdup(text->str)) ? json_loads(text->str, 0, NULL)
                                                               : NULL;
}

static void tell_definition(Survey *survey, CXCursor record, const Layout *layout,
                            const GArray *fields) {
    Site start = site_of(survey, record);
    json_t *type = type_if_new(survey, layout);
    if (!type)
        return;
    json_t *offsets = json_array();
    for (guint i = 0; i < fields->len; i++) {
        CXSourceLocation location = clang_getCursorLocation(cursor_at(fields, i));
        Site site = site_at(survey, location);
        unsigned spelled_at;
        clang_getSpellingLocation(location, NULL, NULL, NULL, &spelled_at);
        bool is_written_here = site.file == start.file && spelled_at == site.offset;
        json_array_append_new(offsets,
                              json_integer(is_written_here ? (json_int_t)site.offset : -1));
    }
    json_array_append_new(survey->definitions,
                          json_pack("{sIsoso}", "offset", (json_int_t)start.offset, "fields",
                                    offsets, "layout", type));
}

void survey_record(Survey *survey, CXCursor definition) {
    Layout layout;
    if (!survey->facts && !catalog_wants(survey->catalog, name_of(survey, definition)))
        return;
    if (!lay_out(survey, definition, &layout))
        return;
    bool is_member = clang_Cursor_isAnonymousRecordDecl(definition);
    if (!is_member)
        catalog_add(survey->catalog, &layout);
    if (!survey->facts)
        return;
    g_autoptr(GArray) fields = fields_of(type_of(definition));
    tell_members(survey, definition, &layout, fields);
    if (!is_member && layout.kind == LAYOUT_STRUCT)
        tell_definition(survey, definition, &layout, fields);
}

/* A struct is also found under a typedef's name, when that is asked for. */
void survey_typedef(Survey *survey, CXCursor declaration) {
    CXType type = type_of(declaration);
    const char *alias = spelling_of(survey, declaration);
    const char *name = record_name(survey, type);
    tell(survey, FACT_ALIAS, name, alias, site_of(survey, declaration));
    if (!survey->facts && type.kind == CXType_Record &&
        g_hash_table_add(survey->told, g_strdup_printf("typedef %s %s", name, alias)))
        json_array_append_new(survey->typedefs, json_pack("[ss]", name, alias));
    CXCursor definition = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    Layout layout;
    if (type.kind == CXType_Record && survey->catalog->patterns &&
        catalog_wants(survey->catalog, alias) && !catalog_wants(survey->catalog, name) &&
        lay_out(survey, definition, &layout)) {
        layout.name = alias;
        catalog_add(survey->catalog, &layout);
    }
}
