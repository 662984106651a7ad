/* Lowers types. Annotations live in the sugar of a type, so typedefs are peeled one at a time
 * instead of taking the canonical type. */
#include "front/types.h"

#include <string.h>
#include <xxhash.h>

#include "front/attributes.h"
#include "front/spans.h"

/* What lowering knows of a type beyond its row. */
typedef struct {
    CXType record;
    TypeId other_variant; /* a record's twin with or without `const` */
    TypeId untagged;      /* of a struct with annotations */
    TypeId pointer;
    FieldId holder;
    bool is_tagged;
} TypeNote;

GArray *types_new_notes(void) {
    return g_array_set_size(g_array_new(false, true, sizeof(TypeNote)), 1);
}

static TypeNote *note_of(const Builder *builder, TypeId id) {
    return ROW(builder->type_notes, TypeNote, id.index);
}

bool type_is_tagged(const Builder *builder, TypeId type) {
    return note_of(builder, type)->is_tagged;
}

static TypeId add_type(Builder *builder, Type type) {
    TypeNote note = {.is_tagged = type.tags.index || type_is_tagged(builder, type.target)};
    g_array_append_val(builder->types, type);
    g_array_append_val(builder->type_notes, note);
    return (TypeId){builder->types->len - 1};
}

static uint64_t shape_key(const Type *type) {
    uint64_t shape[] = {type->kind,          type->is_const,    type->is_signed,
                        type->is_variadic,   type->is_noreturn, type->tags.index,
                        type->target.index,  type->size,        type->name.index,
                        type->members.first, type->is_atomic};
    return XXH3_64bits(shape, sizeof shape);
}

/* Not for functions, nor for records whose members are not listed yet. */
static TypeId shaped(Builder *builder, Type type) {
    uint64_t key = shape_key(&type);
    TypeId id = {index_map_get(&builder->shape_rows, key)};
    if (!id.index) {
        id = add_type(builder, type);
        index_map_put(&builder->shape_rows, key, id.index);
    }
    return id;
}

TypeId pointer_to(Builder *builder, TypeId target) {
    if (!note_of(builder, target)->pointer.index) {
        TypeId pointer = shaped(
            builder, (Type){.kind = TYPE_POINTER, .target = target, .size = builder->pointer_size});
        note_of(builder, target)->pointer = pointer;
    }
    return note_of(builder, target)->pointer;
}

TypeId int_type(Builder *builder) {
    return shaped(builder, (Type){.kind = TYPE_INTEGER, .is_signed = true, .size = 4});
}

TypeId decayed(Builder *builder, TypeId type) {
    const Type *row = type_row(builder, type);
    if (row->kind == TYPE_ARRAY)
        return pointer_to(builder, row->target);
    return row->kind == TYPE_FUNCTION ? pointer_to(builder, type) : type;
}

static TypeId with_const(Builder *builder, TypeId type, bool is_const) {
    Type row = *type_row(builder, type);
    if (row.is_const == is_const || row.kind == TYPE_FUNCTION)
        return type;
    row.is_const = is_const;
    if (row.kind == TYPE_ARRAY)
        row.target = with_const(builder, row.target, is_const);
    if (!type_is_record(&row))
        return shaped(builder, row);
    if (!note_of(builder, type)->other_variant.index) {
        TypeId variant = add_type(builder, row);
        note_of(builder, variant)->other_variant = type;
        note_of(builder, type)->other_variant = variant;
    }
    return note_of(builder, type)->other_variant;
}

TypeId unqualified(Builder *builder, TypeId type) {
    TypeId untagged = note_of(builder, type)->untagged;
    return with_const(builder, untagged.index ? untagged : type, false);
}

static TypeId with_tags(Builder *builder, TypeId type, StringId tags) {
    bool is_struct = type_row(builder, type)->kind == TYPE_STRUCT && type_row(builder, type)->size;
    if (is_struct)
        list_members(builder, type);
    Type row = *type_row(builder, type);
    if (row.kind != TYPE_POINTER && row.kind != TYPE_INTEGER && !is_struct)
        return type;
    row.tags = join_lists(builder, row.tags, tags);
    TypeId tagged = shaped(builder, row);
    if (is_struct) {
        TypeId untagged = unqualified(builder, type);
        note_of(builder, tagged)->untagged = untagged;
    }
    return tagged;
}

TypeId with_tags_of(Builder *builder, TypeId type, TypeId other) {
    Type row = *type_row(builder, type), added = *type_row(builder, other);
    if (type.index == other.index || !type_is_tagged(builder, other) || row.kind != added.kind)
        return type;
    if (row.kind == TYPE_FUNCTION)
        return type_is_tagged(builder, type) ? type : other;
    if (type_is_record(&row))
        return with_tags(builder, type, added.tags);
    row.tags = join_lists(builder, row.tags, added.tags);
    row.target = with_tags_of(builder, row.target, added.target);
    return shaped(builder, row);
}

static uint64_t size_of(CXType type) {
    long long size = clang_Type_getSizeOf(type);
    return size > 0 ? size : 0;
}

static TypeId lower_record(Builder *builder, CXType type) {
    CXCursor declaration = clang_getTypeDeclaration(type);
    uint64_t key = cursor_key(clang_getCanonicalCursor(declaration));
    TypeId id = {index_map_get(&builder->record_rows, key)};
    if (id.index)
        return id;

    Type row = {.kind = declaration.kind == CXCursor_UnionDecl ? TYPE_UNION : TYPE_STRUCT,
                .size = clang_isInvalidDeclaration(declaration) ? 0 : size_of(type)};
    CXSourceLocation location = clang_getCursorLocation(declaration);
    row.is_from_system = clang_Location_isInSystemHeader(location) ||
                         clang_equalLocations(location, clang_getNullLocation());
    if (clang_Cursor_isAnonymous(declaration)) {
        Span span = span_of_name(builder, declaration, (StringId){0});
        g_autofree char *name = g_strdup_printf("%s:%u", text_of(builder, span.file), span.line);
        row.name = intern(builder, name);
    } else {
        row.name = intern_clang(builder, clang_getCursorSpelling(declaration));
    }
    id = add_type(builder, row);
    note_of(builder, id)->record = type;
    index_map_put(&builder->record_rows, key, id.index);
    return id;
}

static unsigned count_noreturn(CXType type) {
    CXString spelling = clang_getTypeSpelling(type);
    unsigned count = 0;
    for (const char *at = clang_getCString(spelling); (at = strstr(at, "((noreturn))")); at++)
        count++;
    clang_disposeString(spelling);
    return count;
}

/* The attribute shows only in the spelling, beside those of the result and the parameters. */
static bool is_noreturn(CXType canonical) {
    unsigned count = count_noreturn(canonical);
    if (count)
        count -= count_noreturn(clang_getResultType(canonical));
    for (int i = 0; count && i < clang_getNumArgTypes(canonical); i++)
        count -= count_noreturn(clang_getArgType(canonical, i));
    return count;
}

static TypeId add_function(Builder *builder, Type row, const TypeId *parameters) {
    row.members.first = builder->fields->len;
    TypeId id = add_type(builder, row);
    for (uint32_t i = 0; i < row.members.count; i++) {
        Field parameter = {.type = parameters[i], .parent = id};
        g_array_append_val(builder->fields, parameter);
        note_of(builder, id)->is_tagged |= type_is_tagged(builder, parameters[i]);
    }
    return id;
}

TypeId copy_function_type(Builder *builder, TypeId type) {
    Type row = *type_row(builder, type);
    g_autofree TypeId *parameters = g_new(TypeId, row.members.count);
    for (uint32_t i = 0; i < row.members.count; i++)
        parameters[i] = field_row(builder, (FieldId){row.members.first + i})->type;
    return add_function(builder, row, parameters);
}

static TypeId lower_function(Builder *builder, CXType type) {
    Type row = {.kind = TYPE_FUNCTION,
                .is_variadic = clang_isFunctionTypeVariadic(type),
                .is_noreturn = is_noreturn(clang_getCanonicalType(type)),
                .target = lower_type(builder, clang_getResultType(type)),
                .members.count = MAX(clang_getNumArgTypes(type), 0)};
    g_autofree TypeId *parameters = g_new(TypeId, row.members.count + 1);
    for (uint32_t i = 0; i < row.members.count; i++)
        parameters[i] = decayed(builder, lower_type(builder, clang_getArgType(type, i)));
    uint64_t key =
        XXH3_64bits_withSeed(parameters, row.members.count * sizeof *parameters, shape_key(&row));
    TypeId id = {index_map_get(&builder->shape_rows, key)};
    if (!id.index) {
        id = add_function(builder, row, parameters);
        index_map_put(&builder->shape_rows, key, id.index);
    }
    return id;
}

static TypeId lower_pointer(Builder *builder, CXType type) {
    TypeId target = lower_type(builder, clang_getPointeeType(type));
    /* libclang shows the address of a parameter `char a[]` as a pointer to an array. */
    if (clang_getPointeeType(clang_getCanonicalType(type)).kind == CXType_Pointer)
        target = decayed(builder, target);
    return pointer_to(builder, target);
}

static TypeId lower_array(Builder *builder, CXType type) {
    TypeId element = lower_type(builder, clang_getArrayElementType(type));
    uint64_t count = MAX(clang_getArraySize(type), 0);
    const Type *row = type_row(builder, element);
    return shaped(builder, (Type){.kind = TYPE_ARRAY,
                                  .is_const = row->is_const,
                                  .target = element,
                                  .size = count * row->size});
}

static const char *next_tag(const char *text) {
    static const char opening[] = "btf_type_tag(\"";
    const char *found = strstr(text, opening);
    return found ? found + strlen(opening) : NULL;
}

/* The tag shows only in the spelling: it is the first one that the wrapped type does not have. */
static TypeId lower_tagged(Builder *builder, CXType type) {
    CXType wrapped = clang_Type_getModifiedType(type);
    CXString outer = clang_getTypeSpelling(type), inner = clang_getTypeSpelling(wrapped);
    const char *tag = next_tag(clang_getCString(outer));
    const char *known = next_tag(clang_getCString(inner));
    while (tag && known && strncmp(tag, known, strcspn(tag, "\"") + 1) == 0) {
        tag = next_tag(tag);
        known = next_tag(known);
    }
    StringId tags = intern_bytes(builder, tag, tag ? strcspn(tag, "\"") : 0);
    clang_disposeString(outer);
    clang_disposeString(inner);
    builder->has_annotations = true;
    return with_tags(builder, lower_type(builder, wrapped), tags);
}

static TypeId lower_scalar(Builder *builder, CXType type) {
    Type row = {.kind = TYPE_FLOAT};
    if (type.kind == CXType_Void)
        return shaped(builder, (Type){.kind = TYPE_VOID});
    if (type.kind == CXType_NullPtr)
        return pointer_to(builder, shaped(builder, (Type){.kind = TYPE_VOID}));
    if (type.kind == CXType_Bool)
        row.kind = TYPE_BOOL;
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128)
        row = (Type){.kind = TYPE_INTEGER, .is_signed = type.kind >= CXType_Char_S};
    /* Placeholders, such as the type of a builtin's name, have no size to ask for. */
    if (type.kind != CXType_Unexposed && type.kind != CXType_Dependent)
        row.size = size_of(type);
    return shaped(builder, row);
}

/* A scalar, or sugar that has no case of its own, such as what a newer libclang adds. */
static TypeId lower_other(Builder *builder, CXType type) {
    CXType canonical = clang_getCanonicalType(type);
    if (clang_equalTypes(canonical, type))
        return lower_scalar(builder, type);
    CXType wrapped = clang_Type_getModifiedType(type);
    TypeId plain = lower_type(builder, canonical);
    if (wrapped.kind != CXType_Invalid && canonical.kind == CXType_Pointer)
        return with_tags_of(builder, plain, lower_type(builder, wrapped));
    return plain;
}

static TypeId as_atomic(Builder *builder, TypeId type) {
    Type row = *type_row(builder, type);
    row.is_atomic = true;
    return row.kind <= TYPE_FLOAT ? shaped(builder, row) : type;
}

static TypeId lower_unqualified(Builder *builder, CXType type) {
    switch (type.kind) {
    case CXType_Typedef:
        return lower_type(builder,
                          clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type)));
    case CXType_Elaborated:
        return lower_type(builder, clang_Type_getNamedType(type));
    case CXType_BTFTagAttributed:
        return lower_tagged(builder, type);
    case CXType_Atomic:
        return as_atomic(builder, lower_type(builder, clang_Type_getValueType(type)));
    case CXType_Enum:
        return lower_type(builder, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    case CXType_Pointer:
    case CXType_BlockPointer:
        return lower_pointer(builder, type);
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return lower_array(builder, type);
    case CXType_Record:
        return lower_record(builder, type);
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return lower_function(builder, type);
    default:
        return lower_other(builder, type);
    }
}

TypeId lower_type(Builder *builder, CXType type) {
    if (type.kind == CXType_Invalid)
        return int_type(builder);
    uint64_t key = (uintptr_t)type.data[0]; /* what clang_equalTypes compares */
    TypeId id = {index_map_get(&builder->type_rows, key)};
    if (!id.index) {
        id = lower_unqualified(builder, type);
        if (clang_isConstQualifiedType(type))
            id = with_const(builder, id, true);
        index_map_put(&builder->type_rows, key, id.index);
    }
    return id;
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData cursors) {
    g_array_append_val((GArray *)cursors, field);
    return CXVisit_Continue;
}

static Field describe_field(Builder *builder, CXCursor cursor, TypeId parent) {
    CXType type = clang_getCursorType(cursor);
    Field field = {.type = lower_type(builder, type), .parent = parent};
    field.attributes = attributes_of(builder, cursor).annotations;
    long long offset = clang_Cursor_getOffsetOfField(cursor);
    field.bit_offset = MAX(offset, 0);
    if (clang_Cursor_isBitField(cursor))
        field.bit_width = MAX(clang_getFieldDeclBitWidth(cursor), 0);
    /* An anonymous member is spelled as a description of its type. */
    CXString name = clang_getCursorSpelling(cursor);
    if (!strchr(clang_getCString(name), '('))
        field.name = intern(builder, clang_getCString(name));
    clang_disposeString(name);
    field.span = span_of_name(builder, cursor, field.name);
    return field;
}

static void set_members(Builder *builder, TypeId record, Rows members) {
    type_row(builder, record)->has_members = true;
    type_row(builder, record)->members = members;
}

void list_members(Builder *builder, TypeId type) {
    while (type_row(builder, type)->kind == TYPE_ARRAY)
        type = type_row(builder, type)->target;
    if (!type_is_record(type_row(builder, type)) || type_row(builder, type)->has_members)
        return;
    type = unqualified(builder, type);

    g_autoptr(GArray) cursors = g_array_new(false, false, sizeof(CXCursor));
    clang_Type_visitFields(note_of(builder, type)->record, collect_field, cursors);
    /* Lowering a field's type may add parameters to the table, so the rows are set aside first. */
    Rows members = {builder->fields->len, cursors->len};
    g_array_set_size(builder->fields, members.first + members.count);
    set_members(builder, type, members);
    if (note_of(builder, type)->other_variant.index)
        set_members(builder, note_of(builder, type)->other_variant, members);

    for (uint32_t i = 0; i < members.count; i++) {
        CXCursor cursor = *ROW(cursors, CXCursor, i);
        FieldId id = {members.first + i};
        Field field = describe_field(builder, cursor, type);
        *field_row(builder, id) = field;
        index_map_put(&builder->field_rows, cursor_key(cursor), id.index);
        if (!field.name.index && type_is_record(type_row(builder, field.type))) {
            TypeId held = unqualified(builder, field.type);
            note_of(builder, held)->holder = id;
        }
        list_members(builder, field.type);
    }
}

FieldId lower_field(Builder *builder, CXCursor field) {
    if (!index_map_get(&builder->field_rows, cursor_key(field)))
        list_members(builder, lower_type(builder, clang_getCursorType(
                                                      clang_getCursorSemanticParent(field))));
    return (FieldId){index_map_get(&builder->field_rows, cursor_key(field))};
}

FieldId anonymous_holder(const Builder *builder, TypeId record) {
    return note_of(builder, record)->holder;
}
