/* Finds the expressions that depend on where a struct's fields are.
 *
 * Missing one could let `--fix` break a program, and a false alarm only costs a few bytes, so every
 * use that treats a struct as anything but its named fields counts.
 */
#include <string.h>

#include "front/layout/survey.h"

#define RAW_BYTES "is treated as raw bytes by"
#define RUN_OF_FIELDS "has a run of fields handed to"

static CXCursor last_child_of(CXCursor cursor) {
    g_autoptr(GArray) children = children_of(cursor);
    return cursor_at(children, children->len - 1);
}

static bool is_conversion(CXCursor cursor) {
    if (cursor.kind != CXCursor_UnexposedExpr)
        return cursor.kind == CXCursor_CStyleCastExpr;
    g_autoptr(GArray) children = children_of(cursor);
    return children->len == 1 && clang_isExpression(cursor_at(children, 0).kind);
}

CXCursor under_casts(CXCursor cursor) {
    while (cursor.kind == CXCursor_ParenExpr || is_conversion(cursor))
        cursor = last_child_of(cursor);
    return cursor;
}

CXType target_of(CXType type) {
    return element_of(is_array(type) ? type : clang_getPointeeType(type));
}

static bool is_same_type(CXType a, CXType b) {
    return a.kind && b.kind &&
           clang_equalTypes(clang_getUnqualifiedType(a), clang_getUnqualifiedType(b));
}

bool is_known_integer(CXCursor cursor, long long *value) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    bool is_number = result && clang_EvalResult_getKind(result) == CXEval_Int;
    *value = is_number ? clang_EvalResult_getAsLongLong(result) : 0;
    if (result)
        clang_EvalResult_dispose(result);
    return is_number;
}

static CXType first_member_of(CXType record) {
    g_autoptr(GArray) fields = fields_of(record);
    return element_of(type_of(cursor_at(fields, 0)));
}

static bool starts_with_type(CXType record, CXType first) {
    while (record.kind == CXType_Record) {
        record = first_member_of(record);
        if (is_same_type(record, first))
            return true;
    }
    return false;
}

static void hazard(Survey *survey, FactKind kind, CXType type, CXCursor where, const char *reason,
                   const char *subject) {
    g_autofree char *text =
        subject ? g_strdup_printf("%s `%s`", reason, subject) : g_strdup(reason);
    tell(survey, kind, record_name(survey, type), text, site_of(survey, where));
}

/* A pointer to a struct is one to its first member too. */
static void erased(Survey *survey, CXType type, CXCursor where) {
    for (; type.kind == CXType_Record; type = first_member_of(type))
        hazard(survey, FACT_ERASED, type, where, "", NULL);
}

static void reinterpreted(Survey *survey, CXType record, CXType other, CXCursor where) {
    if (record.kind != CXType_Record || starts_with_type(other, record))
        return;
    const char *name = keep_string(survey, clang_getTypeSpelling(clang_getUnqualifiedType(other)));
    if (clang_Type_getSizeOf(other) == 1 || !starts_with_type(record, other)) {
        hazard(survey, FACT_FIXED_BYTES, record, where, "is cast to or from", name);
        return;
    }
    for (; !is_same_type(record, other); record = first_member_of(record))
        hazard(survey, FACT_FIXED_ORDER, record, where, "is cast to or from its first member,",
               name);
}

static bool is_one_of(const char *name, const char *const *names) {
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    return g_strv_contains(names, name);
}

bool maps_memory(Survey *survey, CXCursor expression) {
    static const char *const mappers[] = {"mmap", "mmap64", "mremap", "shmat", "dlsym", NULL};
    return expression.kind == CXCursor_CallExpr &&
           is_one_of(spelling_of(survey, expression), mappers);
}

static void survey_conversion(Survey *survey, CXCursor cast, CXCursor parent) {
    CXType to = type_of(cast);
    if (to.kind != CXType_Pointer)
        return;
    CXCursor operand = under_casts(cast);
    CXType target = target_of(to), source = target_of(type_of(operand));
    long long address;
    if (source.kind == CXType_Invalid) {
        if (target.kind == CXType_Record && is_known_integer(operand, &address) && address > 1)
            hazard(survey, FACT_FIXED_BYTES, target, cast, "is laid over a fixed address", NULL);
    } else if (target.kind == CXType_Void) {
        /* The arguments of calls are judged with the call. */
        if (parent.kind != CXCursor_CallExpr && !is_conversion(parent) &&
            parent.kind != CXCursor_ParenExpr)
            erased(survey, source, cast);
    } else if (source.kind != CXType_Void) {
        if (!is_same_type(source, target)) {
            reinterpreted(survey, source, target, cast);
            reinterpreted(survey, target, source, cast);
        }
    } else if (maps_memory(survey, operand)) {
        hazard(survey, FACT_FIXED_BYTES, target, cast, "is laid over memory from",
               spelling_of(survey, operand));
    } else if (operand.kind != CXCursor_CallExpr) {
        erased(survey, target, cast);
        flow_out(survey, operand, target);
    }
}

/* The member that `&s.member` or the array `s.member` starts at, or the null cursor. */
static CXCursor member_pointed_at(CXCursor pointer) {
    pointer = under_casts(pointer);
    bool is_address = pointer.kind == CXCursor_UnaryOperator &&
                      clang_getCursorUnaryOperatorKind(pointer) == CXUnaryOperator_AddrOf;
    CXCursor member = is_address ? under_casts(last_child_of(pointer)) : pointer;
    return member.kind == CXCursor_MemberRefExpr && (is_address || is_array(type_of(member)))
               ? clang_getCursorReferenced(member)
               : clang_getNullCursor();
}

static CXType owner_of(CXCursor field) {
    return type_of(clang_getCursorSemanticParent(field));
}

/* The type that `sizeof` measures. */
static CXType measured_by(CXCursor size) {
    return size.kind == CXCursor_UnaryExpr ? element_of(type_of(last_child_of(size))) : (CXType){0};
}

typedef struct {
    CXType type;
    bool found;
} SizeSearch;

static enum CXChildVisitResult find_size(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                         CXClientData data) {
    SizeSearch *search = data;
    search->found |=
        cursor.kind == CXCursor_UnaryExpr && is_same_type(measured_by(cursor), search->type);
    return search->found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool mentions_size_of(CXCursor expression, CXType type) {
    SizeSearch search = {type, false};
    clang_visitChildren(expression, find_size, &search);
    return search.found;
}

/* memcpy and its kin are harmless when they treat whole structs of one type. */
static void survey_block_argument(Survey *survey, CXCursor call, unsigned index,
                                  const char *callee) {
    int count = clang_Cursor_getNumArguments(call);
    CXCursor argument = clang_Cursor_getArgument(call, index),
             length = clang_Cursor_getArgument(call, count - 1);
    CXCursor member = member_pointed_at(argument);
    CXType target = target_of(type_of(under_casts(argument)));
    long long bytes, room = clang_Type_getSizeOf(type_of(member)),
                     size = clang_Type_getSizeOf(target);
    bool is_constant = is_known_integer(length, &bytes);
    if (!clang_Cursor_isNull(member) && room > 0 &&
        (is_constant ? bytes > room : !is_array(type_of(member))))
        hazard(survey, FACT_FIXED_BYTES, owner_of(member), call, RUN_OF_FIELDS, callee);
    CXType other = target_of(type_of(under_casts(clang_Cursor_getArgument(call, !index))));
    bool is_fill = strstr(callee, "set") || strstr(callee, "zero");
    if (!is_fill && is_byte(other))
        flow_is_raw(survey, under_casts(argument),
                    catalog_format(survey->catalog, RAW_BYTES " `%s`", callee));
    if (target.kind != CXType_Record)
        return;
    if (is_constant && size > 0 && bytes < size)
        hazard(survey, FACT_FIXED_BYTES, target, call, "has only its first bytes handed to",
               callee);
    else if (!is_fill && !is_same_type(target, other))
        hazard(survey, FACT_FIXED_BYTES, target, call, RAW_BYTES, callee);
}

static bool takes_callback(CXCursor function) {
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        enum CXTypeKind kind = target_of(type_of(clang_Cursor_getArgument(function, i))).kind;
        if (kind == CXType_FunctionProto || kind == CXType_FunctionNoProto)
            return true;
    }
    return false;
}

/* A library looks at the bytes behind a `void *`, unless it only keeps it for a callback, or gives
 * one back as allocators and containers do. */
static bool reads_bytes(CXCursor function, const char *name) {
    static const char *const keepers[] = {"pthread_setspecific", "pthread_exit",
                                          "malloc_usable_size", NULL};
    return function.kind == CXCursor_FunctionDecl &&
           clang_Location_isInSystemHeader(clang_getCursorLocation(function)) &&
           !is_one_of(name, keepers) && !takes_callback(function) &&
           target_of(clang_getCanonicalType(clang_getCursorResultType(function))).kind !=
               CXType_Void;
}

static bool has_length_above(CXCursor call, int first, long long room) {
    long long length;
    for (int i = first; i < clang_Cursor_getNumArguments(call); i++)
        if (is_known_integer(clang_Cursor_getArgument(call, i), &length) && length > room)
            return true;
    return false;
}

static void survey_erased_argument(Survey *survey, CXCursor call, int index, const char *callee) {
    CXCursor function = clang_getCursorReferenced(call),
             argument = clang_Cursor_getArgument(call, index);
    CXCursor member = member_pointed_at(argument);
    CXType target = target_of(type_of(under_casts(argument)));
    bool is_raw = reads_bytes(function, callee);
    long long room = clang_Type_getSizeOf(type_of(member));
    if (is_raw)
        flow_is_raw(survey, under_casts(argument),
                    catalog_format(survey->catalog, RAW_BYTES " `%s`", callee));
    else if (function.kind == CXCursor_FunctionDecl)
        flow_argument(survey, function, index, argument);
    if (is_raw && !clang_Cursor_isNull(member) && room > 0 &&
        has_length_above(call, index + 1, room))
        hazard(survey, FACT_FIXED_BYTES, owner_of(member), call, RUN_OF_FIELDS, callee);
    if (target.kind != CXType_Record)
        return;
    erased(survey, target, call);
    bool is_container = target_of(type_of(call)).kind == CXType_Void || takes_callback(function);
    if (is_raw || (!is_container && mentions_size_of(call, target)))
        hazard(survey, FACT_FIXED_BYTES, target, call, RAW_BYTES, callee);
    else if (!is_container && function.kind == CXCursor_FunctionDecl &&
             clang_getCursorLinkage(function) == CXLinkage_External &&
             !clang_Location_isInSystemHeader(clang_getCursorLocation(function)))
        tell(survey, FACT_SHARED_WITH, record_name(survey, target), callee, site_of(survey, call));
}

static void survey_call(Survey *survey, CXCursor call) {
    static const char *const blocks[] = {"memcpy", "memmove",        "memcmp", "memset",
                                         "bzero",  "explicit_bzero", NULL};
    static const char *const harmless[] = {"free",     "printf",   "fprintf",  "sprintf",
                                           "snprintf", "prefetch", "va_start", NULL};
    const char *callee = spelling_of(survey, call);
    CXCursor function = clang_getCursorReferenced(call);
    int named =
        function.kind == CXCursor_FunctionDecl ? clang_getNumArgTypes(type_of(function)) : INT_MAX;
    for (int i = 0; i < clang_Cursor_getNumArguments(call) && !is_one_of(callee, harmless); i++) {
        CXType type = type_of(clang_Cursor_getArgument(call, i));
        if (is_one_of(callee, blocks) && i < 2 && type.kind == CXType_Pointer)
            survey_block_argument(survey, call, i, callee);
        else if (target_of(type).kind == CXType_Void || (i >= named && type.kind == CXType_Pointer))
            survey_erased_argument(survey, call, i, callee);
    }
}

/* A scalar member is not an array: `(&s.x)[1]` and `&s.x + 1` reach its neighbours. */
static void survey_arithmetic(Survey *survey, CXCursor expression) {
    g_autoptr(GArray) operands = children_of(expression);
    for (guint i = 0; i < operands->len; i++) {
        CXCursor member = member_pointed_at(cursor_at(operands, i));
        if (!clang_Cursor_isNull(member) && !is_array(type_of(member)))
            hazard(survey, FACT_FIXED_BYTES, owner_of(member), expression,
                   "has arithmetic on the address of", spelling_of(survey, member));
        if (expression.kind == CXCursor_BinaryOperator)
            hazard(survey, FACT_EXTENDED, measured_by(under_casts(cursor_at(operands, i))),
                   expression, "", NULL);
    }
}

/* The offset of a flexible array is the size of the rest, in any order. */
static void survey_offset(Survey *survey, CXCursor field, CXCursor where) {
    if (type_of(field).kind != CXType_IncompleteArray)
        hazard(survey, FACT_FIXED_ORDER, owner_of(field), where, "has offsetof taken of",
               spelling_of(survey, field));
}

static void survey_address(Survey *survey, CXCursor address) {
    CXCursor member = under_casts(last_child_of(address));
    long long base;
    if (member.kind == CXCursor_MemberRefExpr &&
        under_casts(last_child_of(member)).kind == CXCursor_IntegerLiteral &&
        is_known_integer(under_casts(last_child_of(member)), &base))
        survey_offset(survey, clang_getCursorReferenced(member), address);
}

static void tell_shared(Survey *survey, CXType type, const char *symbol, CXCursor where) {
    type = element_of(type);
    while (type.kind == CXType_Pointer)
        type = target_of(type);
    if (type.kind != CXType_FunctionProto && type.kind != CXType_FunctionNoProto) {
        tell(survey, FACT_SHARED_WITH, record_name(survey, type), symbol, site_of(survey, where));
        return;
    }
    tell_shared(survey, clang_getResultType(type), symbol, where);
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        tell_shared(survey, clang_getArgType(type, i), symbol, where);
}

static void survey_symbol(Survey *survey, CXCursor cursor) {
    CXCursor symbol = clang_getCursorReferenced(cursor);
    if (clang_getCursorLinkage(symbol) != CXLinkage_External ||
        (symbol.kind != CXCursor_FunctionDecl && symbol.kind != CXCursor_VarDecl) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(symbol)))
        return;
    const char *name = spelling_of(survey, symbol);
    if (cursor.kind == CXCursor_DeclRefExpr)
        tell_shared(survey, type_of(symbol), name, cursor);
    else if (clang_isCursorDefinition(cursor) ||
             (cursor.kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclExternalStorage(cursor)))
        tell(survey, FACT_DEFINED, "", name, site_of(survey, cursor));
}

/* `iov_base = &s` is as good as a write. */
static void survey_assignment(Survey *survey, CXCursor assignment) {
    g_autoptr(GArray) sides = children_of(assignment);
    CXCursor left = under_casts(cursor_at(sides, 0));
    flow_assignment(survey, left, cursor_at(sides, 1));
    if (left.kind == CXCursor_MemberRefExpr && !strcmp(spelling_of(survey, left), "iov_base"))
        hazard(survey, FACT_FIXED_BYTES, target_of(type_of(under_casts(cursor_at(sides, 1)))),
               assignment, "is treated as raw bytes through", "iov_base");
}

static void survey_binary(Survey *survey, CXCursor expression) {
    enum CXBinaryOperatorKind operation = clang_getCursorBinaryOperatorKind(expression);
    if (operation == CXBinaryOperator_Add || operation == CXBinaryOperator_Sub)
        survey_arithmetic(survey, expression);
    else if (operation == CXBinaryOperator_Assign)
        survey_assignment(survey, expression);
}

void survey_use(Survey *survey, CXCursor cursor, CXCursor parent) {
    switch (cursor.kind) {
    case CXCursor_CStyleCastExpr:
    case CXCursor_UnexposedExpr:
        if (is_conversion(cursor))
            survey_conversion(survey, cursor, parent);
        break;
    case CXCursor_CallExpr:
        survey_call(survey, cursor);
        break;
    case CXCursor_BinaryOperator:
        survey_binary(survey, cursor);
        break;
    case CXCursor_ArraySubscriptExpr:
        survey_arithmetic(survey, cursor);
        break;
    case CXCursor_UnaryOperator:
        if (clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_AddrOf)
            survey_address(survey, cursor);
        break;
    case CXCursor_MemberRef:
        /* A designator names a member in the same way, but has no type. */
        if (type_of(parent).kind != CXType_Void)
            survey_offset(survey, clang_getCursorReferenced(cursor), parent);
        break;
    case CXCursor_VarDecl:
        flow_assignment(survey, cursor, clang_Cursor_getVarDeclInitializer(cursor));
        survey_symbol(survey, cursor);
        break;
    case CXCursor_DeclRefExpr:
    case CXCursor_FunctionDecl:
        survey_symbol(survey, cursor);
        break;
    default:
        break;
    }
}
