/* libclang exposes few attributes. The others are known by the token that they start with. */
#include "front/attributes.h"

#include <string.h>

#include "base/words.h"
#include "front/allocation.h"
#include "front/spans.h"

typedef struct {
    Builder *builder;
    CXCursor declaration;
    Attributes found;
    Allocation *allocation;
} Reading;

static void read_annotation(Reading *reading, CXCursor attribute) {
    Builder *builder = reading->builder;
    CXString spelling = clang_getCursorSpelling(attribute);
    const char *text = clang_getCString(spelling);
    if (g_str_has_prefix(text, RELEASER_ANNOTATION)) {
        allocation_add_releaser(builder, reading->allocation, text + strlen(RELEASER_ANNOTATION));
    } else {
        reading->found.annotations =
            join_lists(builder, reading->found.annotations, intern(builder, text));
        builder->has_annotations = true;
    }
    clang_disposeString(spelling);
}

/* With macros expanded and its own attributes, but no body or initialiser. */
static char *printed_declaration(CXCursor declaration) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    CXString printed = clang_getCursorPrettyPrinted(declaration, policy);
    char *text = g_strdup(clang_getCString(printed));
    clang_disposeString(printed);
    clang_PrintingPolicy_dispose(policy);
    return text;
}

/* The function's name may be made by pasting tokens, so only the printed declaration has it. */
static StringId cleanup_function(Builder *builder, CXCursor variable) {
    g_autofree char *printed = printed_declaration(variable);
    const char *const openings[] = {"((cleanup(", "::cleanup("};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        const char *found = g_strrstr(printed, openings[i]);
        if (found) {
            found += strlen(openings[i]);
            return intern_bytes(builder, found, strcspn(found, ")"));
        }
    }
    return (StringId){0};
}

/* `__name__` means `name`. */
static const char *without_underscores(char *name) {
    if (!g_str_has_prefix(name, "__") || !g_str_has_suffix(name + 2, "__"))
        return name;
    name[strlen(name) - 2] = '\0';
    return name + 2;
}

/* In `[[gnu::malloc]]` the name follows its scope. */
static Word attribute_name(Builder *builder, CXCursor attribute) {
    Word word = word_at(builder, clang_getCursorLocation(attribute)), copy = word;
    const char *scope = without_underscores(copy.text);
    if (g_str_equal(scope, "gnu") || g_str_equal(scope, "clang")) {
        CXSourceLocation start = clang_getCursorLocation(attribute);
        const char *text = text_from(builder, clang_getSpellingLocation, start).rest;
        text += word_length(text);
        text += strspn(text, ": \t");
        g_strlcpy(word.text, text, MIN(word_length(text) + 1, sizeof word.text));
    }
    return word;
}

static void read_allocation(Reading *reading, const char *name) {
    Allocation *allocation = reading->allocation;
    allocation->is_malloc |= g_str_equal(name, "malloc");
    allocation->has_alloc_size |= g_str_equal(name, "alloc_size");
    allocation->returns_nonnull |= g_str_equal(name, "returns_nonnull");
    allocation->returns_owned |= g_str_equal(name, "ownership_returns");
    if (g_str_has_prefix(name, "ownership_")) {
        g_autofree char *printed = printed_declaration(reading->declaration);
        allocation_add_ownership(reading->builder, allocation, printed);
    }
}

static void read_unexposed(Reading *reading, CXCursor attribute) {
    Word word = attribute_name(reading->builder, attribute);
    const char *name = without_underscores(word.text);
    Attributes *found = &reading->found;
    found->is_noreturn |= g_str_equal(name, "_Noreturn") || g_str_equal(name, "noreturn") ||
                          g_str_equal(name, "analyzer_noreturn");
    found->returns_twice |= g_str_equal(name, "returns_twice");
    found->is_weak |= g_str_equal(name, "weak");
    found->takes_format |= g_str_equal(name, "format");
    found->fails_the_build |= g_str_equal(name, "error");
    read_allocation(reading, name);
    if (reading->declaration.kind == CXCursor_VarDecl && g_str_equal(name, "cleanup"))
        found->cleanup = cleanup_function(reading->builder, reading->declaration);
}

static enum CXChildVisitResult read_attribute(CXCursor child, G_GNUC_UNUSED CXCursor parent,
                                              CXClientData data) {
    Reading *reading = data;
    if (!clang_isAttribute(child.kind))
        return CXChildVisit_Break; /* attributes come first */
    if (child.kind == CXCursor_AnnotateAttr)
        read_annotation(reading, child);
    else if (child.kind == CXCursor_UnexposedAttr)
        read_unexposed(reading, child);
    else if (child.kind == CXCursor_PureAttr || child.kind == CXCursor_ConstAttr)
        reading->found.is_pure = true;
    return CXChildVisit_Continue;
}

static Attributes read_all(Builder *builder, CXCursor declaration, Allocation *allocation) {
    Reading reading = {.builder = builder, .declaration = declaration, .allocation = allocation};
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, read_attribute, &reading);
    return reading.found;
}

Attributes attributes_of(Builder *builder, CXCursor declaration) {
    return read_all(builder, declaration, &(Allocation){0});
}

Attributes function_attributes(Builder *builder, CXCursor declaration, Allocation *allocation) {
    allocation_add_refused(builder, allocation, declaration);
    return read_all(builder, declaration, allocation);
}
