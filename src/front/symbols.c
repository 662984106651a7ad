/* One symbol gathers what its declarations say: the first, the definition, and each that is met. */
#include "front/symbols.h"

#include <string.h>

#include "front/attributes.h"
#include "front/spans.h"
#include "front/types.h"

/* Compilers know these by name, so headers leave the attribute out. */
static bool is_known_to_return_twice(const char *name) {
    static const char *const names[] = {
        "setjmp", "sigsetjmp", "builtin_setjmp", "savectx", "vfork", "getcontext", NULL};
    while (*name == '_')
        name++;
    return g_strv_contains(names, name);
}

static void merge_parameter(Builder *builder, FieldId id, CXCursor declaration,
                            bool is_definition) {
    Field parameter = *field_row(builder, id);
    TypeId declared = lower_type(builder, clang_getCursorType(declaration));
    parameter.type = with_tags_of(builder, parameter.type, declared);
    parameter.attributes =
        join_lists(builder, parameter.attributes, attributes_of(builder, declaration).annotations);
    if (is_definition || !parameter.name.index) {
        parameter.name = intern_clang(builder, clang_getCursorSpelling(declaration));
        parameter.span = span_of_name(builder, declaration, parameter.name);
    }
    *field_row(builder, id) = parameter;
}

static TypeId merge_function_type(Builder *builder, TypeId known, CXCursor declaration,
                                  bool is_definition) {
    TypeId declared = lower_type(builder, clang_getCursorType(declaration));
    Type added = *type_row(builder, declared);
    const Type *row = type_row(builder, known);
    bool lacks_prototype = row->is_variadic && !row->members.count;
    if (!known.index || (lacks_prototype && (added.members.count || !added.is_variadic)))
        known = copy_function_type(builder, declared);

    TypeId result = with_tags_of(builder, type_row(builder, known)->target, added.target);
    type_row(builder, known)->target = result;
    type_row(builder, known)->is_noreturn |= added.is_noreturn;
    Rows parameters = type_row(builder, known)->members;
    int declared_count = clang_Cursor_getNumArguments(declaration);
    for (int i = 0; i < MIN(declared_count, (int)parameters.count); i++)
        merge_parameter(builder, (FieldId){parameters.first + i},
                        clang_Cursor_getArgument(declaration, i), is_definition);
    return known;
}

static TypeId merge_variable_type(Builder *builder, TypeId known, CXCursor declaration) {
    TypeId declared = lower_type(builder, clang_getCursorType(declaration));
    list_members(builder, declared);
    return type_row(builder, known)->size ? with_tags_of(builder, known, declared)
                                          : with_tags_of(builder, declared, known);
}

/* An inline body of a library's function is a shortcut for the compiler; the model says more. */
static bool defines(const Symbol *symbol, CXCursor declaration) {
    if (!symbol->is_function)
        return !clang_Cursor_hasVarDeclExternalStorage(declaration) ||
               clang_isCursorDefinition(declaration);
    return clang_isCursorDefinition(declaration) &&
           (symbol->is_internal ||
            !clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)));
}

static void merge_declaration(Builder *builder, SymbolId id, CXCursor declaration) {
    if (clang_Cursor_isNull(declaration) ||
        index_map_get(&builder->symbol_rows, cursor_key(declaration)))
        return;
    index_map_put(&builder->symbol_rows, cursor_key(declaration), id.index);

    Symbol symbol = *symbol_row(builder, id);
    bool is_definition = defines(&symbol, declaration);
    symbol.type = symbol.is_function
                      ? merge_function_type(builder, symbol.type, declaration, is_definition)
                      : merge_variable_type(builder, symbol.type, declaration);
    if (!symbol.span.line || (is_definition && !symbol.is_defined) ||
        (is_definition && clang_isCursorDefinition(declaration)))
        symbol.span = span_of_name(builder, declaration, symbol.name);
    if (is_definition && clang_isCursorDefinition(declaration))
        g_array_append_val(builder->definitions, declaration);
    symbol.is_defined |= is_definition;

    Attributes attributes = symbol.is_function
                                ? function_attributes(builder, declaration, &symbol.allocation)
                                : attributes_of(builder, declaration);
    symbol.attributes = join_lists(builder, symbol.attributes, attributes.annotations);
    symbol.is_weak |= attributes.is_weak;
    symbol.is_inline |= clang_Cursor_isFunctionInlined(declaration) != 0;
    symbol.is_noreturn |= attributes.is_noreturn || type_row(builder, symbol.type)->is_noreturn;
    symbol.returns_twice |= attributes.returns_twice;
    symbol.is_pure |= attributes.is_pure;
    symbol.takes_format |= attributes.takes_format;
    *symbol_row(builder, id) = symbol;
}

StringId declared_name(Builder *builder, CXCursor declaration) {
    StringId name = intern_clang(builder, clang_getCursorSpelling(declaration));
    const char *text = text_of(builder, name);
    size_t length = strlen(text);
    if (declaration.kind != CXCursor_VarDecl || !g_str_has_prefix(text, "__") ||
        !g_ascii_isdigit(text[length - 1]) ||
        clang_getCursorLinkage(declaration) == CXLinkage_External)
        return name;
    CXFile spelled_in;
    clang_getSpellingLocation(clang_getCursorLocation(declaration), &spelled_in, NULL, NULL, NULL);
    while (!spelled_in && g_ascii_isdigit(text[length - 1]))
        length--;
    g_autofree char *stem = g_strndup(text, length);
    return intern(builder, stem);
}

static SymbolId add_symbol(Builder *builder, Symbol symbol) {
    g_array_append_val(builder->symbols, symbol);
    return (SymbolId){builder->symbols->len - 1};
}

static SymbolId declare(Builder *builder, CXCursor first) {
    Symbol symbol = {.name = declared_name(builder, first),
                     .is_function = first.kind == CXCursor_FunctionDecl,
                     .is_thread_local = clang_getCursorTLSKind(first) != CXTLS_None,
                     .is_internal = clang_getCursorLinkage(first) != CXLinkage_External};
    const char *name = text_of(builder, symbol.name);
    symbol.is_from_system = g_str_has_prefix(name, "__builtin_") ||
                            clang_Location_isInSystemHeader(clang_getCursorLocation(first));
    symbol.returns_twice = symbol.is_function && is_known_to_return_twice(name);
    symbol.declared = span_of_name(builder, first, symbol.name);
    SymbolId id = add_symbol(builder, symbol);
    merge_declaration(builder, id, first);
    merge_declaration(builder, id, clang_getCursorDefinition(first));
    return id;
}

SymbolId lower_symbol(Builder *builder, CXCursor declaration) {
    SymbolId id = {index_map_get(&builder->symbol_rows, cursor_key(declaration))};
    if (id.index)
        return id;
    CXCursor first = clang_getCanonicalCursor(declaration);
    id.index = index_map_get(&builder->symbol_rows, cursor_key(first));
    if (!id.index)
        id = declare(builder, first);
    merge_declaration(builder, id, declaration);
    return id;
}

static enum CXChildVisitResult index_function(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                              CXClientData table) {
    if (cursor.kind == CXCursor_FunctionDecl) {
        CXString name = clang_getCursorSpelling(cursor);
        g_hash_table_insert(table, g_strdup(clang_getCString(name)),
                            g_memdup2(&cursor, sizeof cursor));
        clang_disposeString(name);
    }
    return CXChildVisit_Continue;
}

static const CXCursor *find_function(Builder *builder, StringId name) {
    if (!builder->functions_by_name) {
        builder->functions_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        clang_visitChildren(clang_getTranslationUnitCursor(builder->tu), index_function,
                            builder->functions_by_name);
    }
    CXCursor *found = g_hash_table_lookup(builder->functions_by_name, text_of(builder, name));
    builder->lacks_declaration |= !found;
    return found;
}

bool is_function_name(Builder *builder, StringId name) {
    return find_function(builder, name);
}

SymbolId function_named(Builder *builder, StringId name) {
    const CXCursor *found = find_function(builder, name);
    return found ? lower_symbol(builder, *found) : (SymbolId){0};
}

SymbolId add_unnamed_symbol(Builder *builder, TypeId type, Span span) {
    list_members(builder, type);
    return add_symbol(
        builder, (Symbol){.type = type, .span = span, .is_internal = true, .is_defined = true});
}
