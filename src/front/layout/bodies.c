/* Follows addresses through declarations, statements and initialiser lists. */
#include "base/words.h"
#include "front/layout/carriers.h"

static void trace_name(Tracer *tracer, Key carrier, Scope scope, CXCursor declaration) {
    const char *name = spelling_of(tracer->survey, declaration);
    if (carrier && *name)
        trace(tracer, (Trace){.kind = TRACE_NAME, .subject = carrier, .detail = scope}, name,
              declaration);
}

static Scope scope_of(Tracer *tracer, CXCursor declaration) {
    if (clang_getCursorLinkage(declaration) == CXLinkage_External)
        return SCOPE_EXTERNAL;
    return tracer->locals ? SCOPE_LOCAL : SCOPE_FILE;
}

static Key place_for(Tracer *tracer, CXCursor field, CXType type) {
    return is_array(plain_type_of(field)) || clang_Cursor_isNull(field) ? cell_of(tracer, type)
                                                                        : carrier_of(tracer, field);
}

/* Where braces are left out, a pointer goes to every part that has its type. */
static void store_anywhere(Tracer *tracer, CXCursor field, CXType type, Key value,
                           CXCursor element) {
    type = element_of(type);
    CXType given = target_of(plain_type_of(element));
    if (type.kind == CXType_Pointer &&
        (is_same_type(target_of(type), given) || target_of(type).kind == CXType_Void))
        trace_flow(tracer, value, place_for(tracer, field, type), element);
    if (type.kind != CXType_Record)
        return;
    g_autoptr(GArray) fields = fields_of(type);
    for (guint i = 0; i < fields->len; i++)
        store_anywhere(tracer, cursor_at(fields, i), type_of(cursor_at(fields, i)), value, element);
}

/* The last field that the designators name. `next` becomes the field after it, if it is the only
 * one, and is else past the end. */
static CXCursor designated_field(const GArray *parts, const GArray *fields, guint *next) {
    CXCursor field = clang_getNullCursor();
    for (guint i = 0; i + 1 < parts->len; i++)
        if (cursor_at(parts, i).kind == CXCursor_MemberRef)
            field = clang_getCursorReferenced(cursor_at(parts, i));
    for (*next = parts->len == 2 ? 0 : fields->len; *next < fields->len;)
        if (clang_equalCursors(cursor_at(fields, (*next)++), field))
            break;
    return field;
}

static bool is_filler(Tracer *tracer, CXCursor field) {
    return clang_Cursor_isBitField(field) && !*spelling_of(tracer->survey, field);
}

Key trace_list(Tracer *tracer, CXCursor list) {
    CXType type = plain_type_of(list);
    g_autoptr(GArray) elements = children_of(list);
    if (type.kind != CXType_Record && !is_array(type) && elements->len == 1)
        return value_of(tracer, cursor_at(elements, 0));
    g_autoptr(GArray) fields = fields_of(type);
    for (guint i = 0, next = 0; i < elements->len; i++) {
        CXCursor element = cursor_at(elements, i), field;
        if (is_designated(element)) {
            g_autoptr(GArray) parts = children_of(element);
            field = designated_field(parts, fields, &next);
            element = cursor_at(parts, parts->len - 1);
        } else {
            while (is_filler(tracer, cursor_at(fields, next)))
                next++;
            field = cursor_at(fields, next++);
        }
        if (elides_braces(type_of(field), element))
            next = fields->len;
        Key value = value_of(tracer, element);
        if (!value || (plain_type_of(element).kind != CXType_Pointer &&
                       element.kind == CXCursor_InitListExpr))
            continue;
        if (plain_type_of(field).kind == CXType_Pointer)
            trace_flow(tracer, value, carrier_of(tracer, field), element);
        else if (plain_type_of(element).kind != CXType_Record)
            store_anywhere(tracer, field, clang_Cursor_isNull(field) ? type : type_of(field), value,
                           element);
    }
    return type.kind == CXType_Record ? any_object(tracer, type) : 0;
}

static void trace_cleanup(Tracer *tracer, CXCursor variable, const char *attribute) {
    g_autofree char *name = g_strndup(attribute, word_length(attribute));
    Key function = GPOINTER_TO_SIZE(g_hash_table_lookup(tracer->statics, name))
                       ?: hash_mix(key_of_text("external"), key_of_text(name));
    Key call = new_key(tracer);
    trace(tracer, (Trace){.kind = TRACE_CALL, .subject = call, .object = function, .position = 1},
          NULL, variable);
    trace(tracer,
          (Trace){.kind = TRACE_ACTUAL,
                  .subject = call,
                  .position = 1,
                  .object = address_of_variable(tracer, variable)},
          NULL, variable);
}

/* With these, the linker, a loader or another name reaches the variable. */
static void trace_attributes(Tracer *tracer, CXCursor variable, Key contents) {
    static const char *const placing[] = {
        "section", "alias",   "asm",       "used",     "retain",
        "weak",    "weakref", "dllexport", "annotate", "visibility(\"default\")",
        NULL};
    static const char cleanup[] = "__attribute__((cleanup(";
    const char *text = declaration_text(tracer, variable);
    if (strstr(text, cleanup))
        trace_cleanup(tracer, variable, strstr(text, cleanup) + strlen(cleanup));
    for (const char *const *name = placing; *name; name++) {
        g_autofree char *spelling =
            g_strconcat(g_str_equal(*name, "asm") ? " " : "((", *name, NULL);
        const char *found = strstr(text, spelling);
        if (found && !is_word_byte(found[strlen(spelling)]))
            trace_use(tracer, contents, USE_ESCAPE,
                      catalog_format(tracer->survey->catalog,
                                     "is in a variable that `%s` opens to other code", *name),
                      variable);
    }
}

static void trace_definition(Tracer *tracer, Key carrier) {
    tell_trace(tracer->survey,
               (Trace){.kind = TRACE_SYMBOL, .subject = carrier, .detail = SYMBOL_DEFINED});
}

static void trace_variable(Tracer *tracer, CXCursor variable) {
    CXType type = plain_type_of(variable);
    bool is_pointer = type.kind == CXType_Pointer || is_va_list(type);
    Key contents =
        is_pointer ? carrier_of(tracer, variable) : address_of_variable(tracer, variable);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(variable);
    if (clang_getCursorLinkage(variable) == CXLinkage_External &&
        (!clang_Cursor_hasVarDeclExternalStorage(variable) || !clang_Cursor_isNull(initialiser))) {
        trace_definition(tracer, contents);
        trace_definition(tracer, external_object(tracer, variable));
    }
    if (is_pointer || element_of(type).kind == CXType_Record ||
        element_of(type).kind == CXType_Pointer)
        trace_name(tracer, contents, scope_of(tracer, variable), variable);
    if (clang_Cursor_hasAttrs(variable))
        trace_attributes(tracer, variable, contents);
    Key value = clang_Cursor_isNull(initialiser) ? 0 : value_of(tracer, initialiser);
    if (is_pointer)
        trace_flow(tracer, value, contents, variable);
}

static void trace_formal(Tracer *tracer, Key function, unsigned position, Key carrier) {
    if (carrier)
        tell_trace(tracer->survey, (Trace){.kind = TRACE_FORMAL,
                                           .subject = function,
                                           .object = carrier,
                                           .position = position});
}

static void trace_function(Tracer *tracer, CXCursor definition, Key function) {
    g_autoptr(GArray) locals = tracer->locals = g_array_new(false, false, sizeof(Trace));
    tracer->calls_allocator = false;
    tracer->result = new_carrier(tracer, clang_getCursorResultType(definition));
    tracer->variadic =
        clang_Cursor_isVariadic(definition) ? new_pointer_to(tracer, (CXType){0}) : 0;
    if (tracer->result)
        trace(tracer, (Trace){.kind = TRACE_NAME, .subject = tracer->result}, "return", definition);
    trace_definition(tracer, function);
    trace_formal(tracer, function, POSITION_RESULT, tracer->result);
    trace_formal(tracer, function, POSITION_VARIADIC, tracer->variadic);
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++) {
        CXCursor parameter = clang_Cursor_getArgument(definition, i);
        trace_formal(tracer, function, i + 1, carrier_of(tracer, parameter));
        trace_name(tracer, carrier_of(tracer, parameter), SCOPE_LOCAL, parameter);
    }
    trace_statement(tracer, last_child_of(definition));
    Site end = site_at(tracer->survey, clang_getRangeEnd(clang_getCursorExtent(definition)));
    for (guint i = 0; i < locals->len; i++) {
        Trace name = g_array_index(locals, Trace, i);
        /* What an `#include` in the body declares is in scope to the end of its file. */
        name.number = name.file == key_of_text(end.file) ? end.line : UINT32_MAX;
        name.detail = tracer->calls_allocator ? SCOPE_ALLOCATOR : SCOPE_LOCAL;
        tell_trace(tracer->survey, name);
    }
    tracer->locals = NULL;
}

static void trace_record(Tracer *tracer, CXCursor definition) {
    CXType type = type_of(definition);
    Key object = any_object(tracer, type);
    if (!clang_Cursor_isAnonymous(definition))
        trace_name(tracer, object, SCOPE_TAG, definition);
    g_autoptr(GArray) fields = fields_of(type);
    for (guint i = 0; i < fields->len; i++) {
        CXCursor field = cursor_at(fields, i);
        CXType member = plain_type_of(field), element = element_of(member);
        const char *name = spelling_of(tracer->survey, field);
        Trace row = {.kind = TRACE_NAME,
                     .subject = object,
                     .object = key_of_type(tracer, type),
                     .number = MAX(clang_Type_getSizeOf(member), 0),
                     .detail = is_array(member) ? SCOPE_ARRAY : SCOPE_FIELD};
        if (row.number)
            trace(tracer, row, name, field);
        row.detail = SCOPE_MEMBER;
        row.subject = element.kind == CXType_Pointer  ? place_for(tracer, field, element)
                      : element.kind == CXType_Record ? any_object(tracer, element)
                                                      : 0;
        if (row.subject)
            trace(tracer, row, name, field);
        if (element.kind == CXType_Pointer && is_array(member))
            tell_trace(tracer->survey, (Trace){.kind = TRACE_PART_OF,
                                               .subject = cell_of(tracer, element),
                                               .object = key_of_type(tracer, type)});
    }
}

static void trace_typedef(Tracer *tracer, CXCursor declaration) {
    CXType type = element_of(type_of(declaration));
    while (type.kind == CXType_Pointer)
        type = target_of(type);
    if (type.kind == CXType_Record && !is_va_list(type))
        trace_name(tracer, any_object(tracer, type), SCOPE_TYPEDEF, declaration);
}

/* A number is only a value to assembly, but a struct or a pointer is there to be looked into. */
static void trace_assembly(Tracer *tracer, CXCursor statement) {
    g_autoptr(GArray) operands = children_of(statement);
    for (guint i = 0; i < operands->len; i++)
        trace_use(tracer, value_of(tracer, cursor_at(operands, i)), USE_ESCAPE,
                  "is handed to assembly", statement);
}

static enum CXChildVisitResult visit_part(CXCursor cursor, CXCursor parent, CXClientData tracer) {
    bool is_condition = parent.kind == CXCursor_IfStmt || parent.kind == CXCursor_WhileStmt ||
                        parent.kind == CXCursor_DoStmt || parent.kind == CXCursor_ForStmt;
    if (is_condition && clang_isExpression(cursor.kind))
        trace_test(tracer, cursor);
    else
        trace_statement(tracer, cursor);
    return CXChildVisit_Continue;
}

void trace_statement(Tracer *tracer, CXCursor statement) {
    switch (statement.kind) {
    case CXCursor_FunctionDecl: {
        Key function = carrier_of(tracer, statement);
        trace_name(tracer, function, scope_of(tracer, statement), statement);
        if (clang_isCursorDefinition(statement))
            trace_function(tracer, statement, function);
        return;
    }
    case CXCursor_VarDecl:
        trace_variable(tracer, statement);
        return;
    case CXCursor_TypedefDecl:
        trace_typedef(tracer, statement);
        return;
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
        if (clang_isCursorDefinition(statement))
            trace_record(tracer, statement);
        break;
    case CXCursor_ReturnStmt:
        trace_flow(tracer, value_of(tracer, last_child_of(statement)), tracer->result, statement);
        return;
    case CXCursor_AsmStmt:
    case CXCursor_MSAsmStmt:
        trace_assembly(tracer, statement);
        return;
    case CXCursor_FieldDecl:
        return;
    default:
        if (clang_isExpression(statement.kind)) {
            value_of(tracer, statement);
            return;
        }
    }
    if (!clang_Cursor_isNull(statement))
        clang_visitChildren(statement, visit_part, tracer);
}

static enum CXChildVisitResult visit_top(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                         CXClientData data) {
    Tracer *tracer = data;
    if (!clang_isDeclaration(cursor.kind) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    Site site = site_of(tracer->survey, cursor);
    tracer->seed = hash_mix(hash_mix(key_of_text(site.file), site.offset),
                            key_of_text(spelling_of(tracer->survey, cursor)));
    trace_statement(tracer, cursor);
    return CXChildVisit_Continue;
}

void trace_unit(Survey *survey) {
    Tracer tracer = {.survey = survey, .statics = g_hash_table_new(g_str_hash, g_str_equal)};
    tell_trace(survey, (Trace){.kind = TRACE_TYPE, .subject = key_of_void()});
    clang_visitChildren(clang_getTranslationUnitCursor(survey->unit), visit_top, &tracer);
    hashes_clear(&tracer.types);
    hashes_clear(&tracer.carriers);
    g_hash_table_unref(tracer.statics);
}
