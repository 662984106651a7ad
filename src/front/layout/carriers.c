/* Gives types and declarations the keys by which every unit knows them. */
#include "front/layout/carriers.h"

static Key tell_text(Survey *survey, const char *text) {
    Key key = key_of_text(text);
    if (!hashes_seen(survey->traced, key))
        g_string_append_len(survey->texts, text, (gssize)strlen(text) + 1);
    return key;
}

void trace(Tracer *tracer, Trace row, const char *text, CXCursor where) {
    Survey *survey = tracer->survey;
    row.text = text ? tell_text(survey, text) : 0;
    if (!clang_Cursor_isNull(where)) {
        Site site = site_at(survey, clang_getCursorLocation(where));
        row.file = tell_text(survey, site.file);
        row.line = site.line;
    }
    if (row.kind == TRACE_NAME && row.detail == SCOPE_LOCAL && !row.number)
        g_array_append_val(tracer->locals, row);
    else
        tell_trace(survey, row);
}

static void trace_nowhere(Tracer *tracer, TraceKind kind, Key subject, Key object, int detail) {
    tell_trace(tracer->survey,
               (Trace){.kind = kind, .subject = subject, .object = object, .detail = detail});
}

void trace_flow(Tracer *tracer, Key from, Key to, CXCursor where) {
    if (from && to && from != to)
        trace(tracer, (Trace){.kind = TRACE_FLOW, .subject = from, .object = to}, NULL, where);
}

void trace_use(Tracer *tracer, Key carrier, UseKind kind, const char *reason, CXCursor where) {
    if (carrier)
        trace(tracer, (Trace){.kind = TRACE_USE, .subject = carrier, .detail = kind}, reason,
              where);
}

Key new_key(Tracer *tracer) {
    return tracer->seed = hash_mix(tracer->seed, 1);
}

static Key remembered(const Hashes *memory, const void *address) {
    return (uintptr_t)hashes_get(memory, (uintptr_t)address);
}

static Key remember(Hashes *memory, const void *address, Key key) {
    hashes_put(memory, (uintptr_t)address, GSIZE_TO_POINTER(key));
    return key;
}

static CXType plain(CXType type) {
    type = clang_getCanonicalType(type);
    return type.kind == CXType_Atomic ? plain(clang_Type_getValueType(type)) : type;
}

CXType plain_type_of(CXCursor cursor) {
    return plain(clang_getCursorType(cursor));
}

static Key declare(Tracer *tracer, Key carrier, Key target, bool outlives_calls) {
    trace_nowhere(tracer, TRACE_CARRIER, carrier, target, outlives_calls);
    return carrier;
}

static void trace_type(Tracer *tracer, Key key, TypeClass class, CXType type, Key inner,
                       const char *name, CXCursor where) {
    long long size = class >= CLASS_BYTE ? clang_Type_getSizeOf(type) : 0;
    trace(tracer,
          (Trace){.kind = TRACE_TYPE,
                  .subject = key,
                  .object = inner,
                  .number = MAX(size, 0),
                  .detail = class},
          name, where);
}

static Key key_of_declared_record(Tracer *tracer, CXType type) {
    return hash_mix(key_of_text("record"), key_of_text(record_name(tracer->survey, type)));
}

static Key key_of_record(Tracer *tracer, CXType type) {
    const char *name = record_name(tracer->survey, type);
    CXCursor definition = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    Key key = key_of_declared_record(tracer, type);
    if (clang_Cursor_isNull(definition)) {
        trace_type(tracer, key, CLASS_OPAQUE, type, 0, name, definition);
        return key;
    }
    Site site = site_at(tracer->survey, clang_getCursorLocation(definition));
    key = hash_mix(hash_mix(key, key_of_text(site.file)), site.offset);
    remember(&tracer->types, type.data[0], key);
    g_autoptr(GArray) fields = fields_of(type);
    Key first = 0;
    for (guint i = 0; i < fields->len; i++) {
        CXType member = element_of(type_of(cursor_at(fields, i)));
        if (member.kind == CXType_Record)
            trace_nowhere(tracer, TRACE_HOLDS, key, key_of_type(tracer, member), 0);
        if (!i && !clang_Cursor_isBitField(cursor_at(fields, 0)))
            first = key_of_type(tracer, member);
    }
    trace_type(tracer, key, CLASS_RECORD, type, first, name, definition);
    return key;
}

/* A unit that only declares a record must agree with the others on a pointer to it. */
static Key key_of_pointer(Tracer *tracer, CXType type) {
    CXType target = target_of(type);
    Key inner = key_of_type(tracer, target);
    Key named = target.kind == CXType_Record ? key_of_declared_record(tracer, target) : inner;
    Key key = hash_mix(key_of_text("pointer"), named);
    const char *name = keep_string(tracer->survey, clang_getTypeSpelling(type));
    trace_type(tracer, key, CLASS_POINTER, type, inner, name, clang_getNullCursor());
    Key cell = declare(tracer, key_of_cell(inner), inner, true);
    trace_nowhere(tracer, TRACE_PART_OF, cell, key, 0);
    trace_flow(tracer, cell, key_of_cell(named), clang_getNullCursor());
    trace_flow(tracer, key_of_cell(named), cell, clang_getNullCursor());
    return key;
}

static Key key_of_plain_type(Tracer *tracer, CXType type) {
    TypeClass class = is_byte(type) ? CLASS_BYTE : CLASS_SCALAR;
    const char *name = keep_string(tracer->survey, clang_getTypeSpelling(type));
    if (is_function(type))
        class = CLASS_FUNCTION;
    else if (type.kind == CXType_Void || type.kind == CXType_Record)
        class = CLASS_VOID, name = "void";
    trace_type(tracer, key_of_text(name), class, type, 0, name, clang_getNullCursor());
    return key_of_text(name);
}

Key key_of_type(Tracer *tracer, CXType type) {
    CXType element = element_of(type);
    if (element.kind == CXType_Invalid)
        return key_of_void();
    type = clang_getUnqualifiedType(element);
    Key key = remembered(&tracer->types, type.data[0]);
    if (key)
        return key;
    if (type.kind == CXType_Record && !is_va_list(type))
        key = key_of_record(tracer, type);
    else if (type.kind == CXType_Pointer)
        key = key_of_pointer(tracer, type);
    else
        key = key_of_plain_type(tracer, type);
    return remember(&tracer->types, type.data[0], key);
}

Key new_pointer_to(Tracer *tracer, CXType target) {
    Key type = key_of_type(tracer, target);
    return declare(tracer, hash_mix(new_key(tracer), type), type, false);
}

Key any_object(Tracer *tracer, CXType type) {
    Key target = key_of_type(tracer, type);
    return declare(tracer, hash_mix(key_of_text("object"), target), target, true);
}

Key new_carrier(Tracer *tracer, CXType type) {
    type = plain(type);
    if (is_va_list(type) || is_function(type))
        return new_pointer_to(tracer, type);
    if (type.kind == CXType_Pointer || is_array(type))
        return new_pointer_to(tracer, target_of(type));
    return type.kind == CXType_Record ? any_object(tracer, type) : 0;
}

Key cell_of(Tracer *tracer, CXType pointer) {
    key_of_type(tracer, pointer);
    return key_of_cell(key_of_type(tracer, target_of(element_of(pointer))));
}

const char *declaration_text(Tracer *tracer, CXCursor declaration) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    CXString text = clang_getCursorPrettyPrinted(declaration, policy);
    clang_PrintingPolicy_dispose(policy);
    return keep_string(tracer->survey, text);
}

static bool is_external(CXCursor declaration) {
    return clang_getCursorLinkage(declaration) == CXLinkage_External;
}

static Key key_of_symbol(Tracer *tracer, CXCursor declaration) {
    Key key = key_of_text(spelling_of(tracer->survey, declaration));
    if (is_external(declaration))
        return hash_mix(key_of_text("external"), key);
    CXCursor definition = clang_getCursorDefinition(declaration);
    Site site = site_of(tracer->survey, clang_Cursor_isNull(definition) ? declaration : definition);
    return hash_mix(hash_mix(key, key_of_text(site.file)), site.offset);
}

static void trace_symbol(Tracer *tracer, Key carrier, CXCursor declaration, int flags) {
    const char *name = spelling_of(tracer->survey, declaration);
    bool is_builtin = g_str_has_prefix(name, "__builtin_");
    flags |= is_external(declaration) ? SYMBOL_EXTERNAL : 0;
    flags |= is_from_system(declaration) || is_builtin ? SYMBOL_SYSTEM : 0;
    trace(tracer, (Trace){.kind = TRACE_SYMBOL, .subject = carrier, .detail = flags}, name,
          declaration);
}

Key external_object(Tracer *tracer, CXCursor variable) {
    Key carrier = hash_mix(key_of_symbol(tracer, variable), key_of_text("address"));
    declare(tracer, carrier, key_of_type(tracer, type_of(variable)), true);
    trace_symbol(tracer, carrier, clang_getCanonicalCursor(variable), 0);
    return carrier;
}

static Key carrier_of_function(Tracer *tracer, CXCursor function) {
    Key carrier = declare(tracer, key_of_symbol(tracer, function),
                          key_of_type(tracer, type_of(function)), true);
    bool allocates = clang_Cursor_hasAttrs(function) &&
                     strstr(declaration_text(tracer, function), "__attribute__((malloc))");
    trace_symbol(tracer, carrier, function, SYMBOL_FUNCTION | (allocates ? SYMBOL_ALLOCATES : 0));
    if (!is_external(function))
        g_hash_table_insert(tracer->statics, (char *)spelling_of(tracer->survey, function),
                            GSIZE_TO_POINTER(carrier));
    return carrier;
}

static bool has_unlike_members(CXType record, CXType member) {
    g_autoptr(GArray) fields = fields_of(record);
    for (guint i = 0; i < fields->len; i++) {
        CXType other = plain_type_of(cursor_at(fields, i));
        if (other.kind != CXType_Pointer || !is_same_type(target_of(other), target_of(member)))
            return true;
    }
    return false;
}

static Key carrier_of_field(Tracer *tracer, CXCursor field, CXType type) {
    CXCursor record = clang_getCursorSemanticParent(field);
    const char *name = spelling_of(tracer->survey, field);
    Key owner = key_of_type(tracer, type_of(record));
    Key carrier = declare(tracer, hash_mix(owner, key_of_text(name)),
                          key_of_type(tracer, target_of(type)), true);
    trace_nowhere(tracer, TRACE_PART_OF, carrier, owner, 0);
    if (is_from_system(record)) {
        if (target_of(type).kind != CXType_Record)
            trace_use(tracer, carrier, USE_ESCAPE,
                      catalog_format(tracer->survey->catalog, "is handed to a library through `%s`",
                                     name),
                      field);
    } else if (record.kind == CXCursor_UnionDecl && has_unlike_members(type_of(record), type)) {
        trace_use(tracer, carrier, USE_BYTES,
                  "has its address in a union, whose other members may stand for it", field);
    }
    return carrier;
}

static Key carrier_of_variable(Tracer *tracer, CXCursor variable, CXType type) {
    bool is_global =
        variable.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(variable);
    if (!is_global)
        return new_carrier(tracer, type);
    CXType target = type.kind == CXType_Pointer ? target_of(type) : type;
    Key carrier =
        declare(tracer, key_of_symbol(tracer, variable), key_of_type(tracer, target), true);
    if (is_external(variable))
        trace_symbol(tracer, carrier, variable, 0);
    return carrier;
}

Key carrier_of(Tracer *tracer, CXCursor declaration) {
    CXCursor first = clang_getCanonicalCursor(declaration);
    Key carrier = remembered(&tracer->carriers, first.data[0]);
    CXType type = plain_type_of(declaration);
    if (carrier)
        return carrier;
    if (first.kind == CXCursor_FunctionDecl)
        carrier = carrier_of_function(tracer, first);
    else if (first.kind == CXCursor_FieldDecl)
        carrier = carrier_of_field(tracer, first, type);
    else
        carrier = carrier_of_variable(tracer, first, type);
    return remember(&tracer->carriers, first.data[0], carrier);
}
