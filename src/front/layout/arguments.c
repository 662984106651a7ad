/* Writes down calls: what is called, with which addresses, and with which lengths. */
#include "front/layout/carriers.h"

/* The builtins load from, store to and compare with what their first argument points to. */
Key atomic_result(Tracer *tracer, CXCursor expression, const GArray *arguments) {
    CXType object = target_of(plain_type_of(cursor_at(arguments, 0)));
    bool holds_pointer = object.kind == CXType_Pointer;
    for (guint i = 0; i < arguments->len; i++) {
        CXCursor argument = cursor_at(arguments, i);
        Key value = value_of(tracer, argument);
        if (holds_pointer && i && !is_same_type(target_of(plain_type_of(argument)), object))
            trace_flow(tracer, value, cell_of(tracer, object), argument);
    }
    CXType type = plain_type_of(expression);
    return holds_pointer && is_pointer(type) ? cell_of(tracer, object) : new_carrier(tracer, type);
}

bool is_atomic_name(const char *name) {
    return g_str_has_prefix(name, "__sync_") || g_str_has_prefix(name, "__atomic_") ||
           g_str_has_prefix(name, "__c11_atomic_");
}

static enum CXChildVisitResult find_factor(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                           CXClientData factor) {
    if (cursor.kind == CXCursor_UnaryExpr && is_known_integer(cursor, factor))
        return CXChildVisit_Break;
    bool is_product = cursor.kind == CXCursor_BinaryOperator &&
                      clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Mul;
    return is_product || cursor.kind == CXCursor_ParenExpr || is_conversion(cursor)
               ? CXChildVisit_Recurse
               : CXChildVisit_Continue;
}

static void trace_length(Tracer *tracer, Trace row, CXCursor argument) {
    long long number = 0;
    row.kind = TRACE_LENGTH;
    row.detail = is_known_integer(argument, &number);
    if (!row.detail && find_factor(argument, argument, &number) == CXChildVisit_Recurse)
        clang_visitChildren(argument, find_factor, &number);
    row.number = number;
    if (number > 0)
        trace(tracer, row, NULL, clang_getNullCursor());
}

static bool is_size(CXType type) {
    return type.kind >= CXType_UShort && type.kind <= CXType_Int128 && !is_byte(type);
}

/* Bytes come with their length, in the next argument or as the product of the next two. */
static Reach reach_of(const GArray *arguments, guint index) {
    CXCursor argument = cursor_at(arguments, index), member = member_pointed_at(argument);
    CXType target = target_of(plain_type_of(argument));
    if (clang_Cursor_isNull(member))
        return REACH_UNKNOWN;
    long long length = 0, count = 1, room = clang_Type_getSizeOf(type_of(member));
    CXCursor next = cursor_at(arguments, index + 1), after = cursor_at(arguments, index + 2);
    if (is_pointer(plain_type_of(next)))
        next = after, after = clang_getNullCursor();
    if ((target.kind != CXType_Void && !is_byte(target)) || !is_size(plain_type_of(next)) ||
        !is_known_integer(next, &length))
        return REACH_ARGUMENT;
    if (!length && is_known_integer(after, &length)) /* the byte that fills them came first */
        after = clang_getNullCursor();
    bool is_counted = plain_type_of(after).kind == CXType_ULong ||
                      is_same_type(plain_type_of(after), plain_type_of(next));
    if (length <= 0 || (is_counted && !is_known_integer(after, &count)))
        return REACH_ARGUMENT;
    return length > room || count > room / length ? REACH_BEYOND : REACH_WITHIN;
}

static void trace_arguments(Tracer *tracer, Key call, CXType signature, const GArray *arguments) {
    int named = signature.kind == CXType_FunctionProto ? clang_getNumArgTypes(signature) : 0;
    for (guint i = 0; i < MIN(arguments->len, POSITION_VARIADIC - 1); i++) {
        CXCursor argument = cursor_at(arguments, i);
        CXType type = plain_type_of(argument);
        Trace row = {.kind = TRACE_ACTUAL, .subject = call, .position = i + 1};
        tracer->reach = reach_of(arguments, i);
        row.object = value_of(tracer, argument);
        tracer->reach = REACH_UNKNOWN;
        if ((int)i >= named)
            row.detail = PASSED_VARIADIC;
        else if (target_of(type).kind == CXType_Void || is_va_list(type))
            row.detail = PASSED_AS_VOID;
        if (row.object)
            trace(tracer, row, NULL, clang_getNullCursor());
        else if (i && is_size(type))
            trace_length(tracer, row, argument);
    }
}

Key trace_call(Tracer *tracer, CXCursor call, bool is_tested) {
    g_autoptr(GArray) arguments = children_of(call);
    CXCursor callee = cursor_at(arguments, 0), function = under_casts(callee);
    g_array_remove_index(arguments, 0);
    const char *name =
        function.kind == CXCursor_DeclRefExpr ? spelling_of(tracer->survey, function) : "";
    tracer->calls_allocator |=
        g_strv_contains((const char *[]){"malloc", "calloc", "realloc", "free", NULL}, name);
    if (is_atomic_name(name))
        return atomic_result(tracer, call, arguments);
    if (g_str_equal(name, "posix_memalign")) { /* whose cast to `void **` means nothing */
        for (guint i = 0; i < arguments->len; i++)
            trace_test(tracer, cursor_at(arguments, i));
        return 0;
    }
    if (g_str_has_suffix(name, "_va_start") || g_str_equal(name, "__builtin_va_copy")) {
        Key from = g_str_has_suffix(name, "start") ? tracer->variadic
                                                   : value_of(tracer, cursor_at(arguments, 1));
        trace_flow(tracer, from, value_of(tracer, cursor_at(arguments, 0)), call);
        return 0;
    }
    /* The name of a builtin has no type. */
    CXCursor declaration = clang_getCursorReferenced(function);
    bool is_direct = *name && declaration.kind == CXCursor_FunctionDecl;
    Key key = new_key(tracer), result = new_carrier(tracer, plain_type_of(call));
    trace(tracer,
          (Trace){.kind = TRACE_CALL,
                  .subject = key,
                  .object = is_direct ? carrier_of(tracer, declaration) : value_of(tracer, callee),
                  .position = MIN(arguments->len, POSITION_VARIADIC - 1),
                  .detail = is_tested},
          NULL, call);
    if (result)
        trace(tracer, (Trace){.kind = TRACE_ACTUAL, .subject = key, .object = result}, NULL,
              clang_getNullCursor());
    CXType signature = plain_type_of(is_direct ? declaration : callee);
    trace_arguments(tracer, key, is_function(signature) ? signature : target_of(signature),
                    arguments);
    return result;
}
