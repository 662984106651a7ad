/* libclang exposes few attributes. The others are known by the token that they start with. */
#include "front/attributes.h"

#include <string.h>

#include "front/spans.h"

typedef struct {
    Builder *builder;
    CXCursor declaration;
    Attributes found;
} Reading;

static void read_annotation(Reading *reading, CXCursor attribute) {
    Builder *builder = reading->builder;
    CXString spelling = clang_getCursorSpelling(attribute);
    const char *text = clang_getCString(spelling);
    if (g_str_has_prefix(text, RELEASER_ANNOTATION)) {
        text += strlen(RELEASER_ANNOTATION);
        reading->found.releaser = intern_bytes(builder, text, strcspn(text, ", "));
    } else {
        reading->found.annotations =
            join_lists(builder, reading->found.annotations, intern(builder, text));
        builder->has_annotations = true;
    }
    clang_disposeString(spelling);
}

/* The function's name may be made by pasting tokens, so only the printed declaration has it. */
static StringId cleanup_function(Builder *builder, CXCursor variable) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(variable);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, true);
    CXString printed = clang_getCursorPrettyPrinted(variable, policy);
    StringId name = {0};
    const char *const openings[] = {"((cleanup(", "::cleanup("};
    for (size_t i = 0; i < G_N_ELEMENTS(openings) && !name.index; i++) {
        const char *found = g_strrstr(clang_getCString(printed), openings[i]);
        if (found) {
            found += strlen(openings[i]);
            name = intern_bytes(builder, found, strcspn(found, ")"));
        }
    }
    clang_disposeString(printed);
    clang_PrintingPolicy_dispose(policy);
    return name;
}

/* `__name__` means `name`. */
static const char *without_underscores(char *name) {
    if (!g_str_has_prefix(name, "__") || !g_str_has_suffix(name + 2, "__"))
        return name;
    name[strlen(name) - 2] = '\0';
    return name + 2;
}

static void read_unexposed(Reading *reading, CXCursor attribute) {
    Word word = word_at(reading->builder, clang_getCursorLocation(attribute));
    const char *name = without_underscores(word.text);
    Attributes *found = &reading->found;
    found->is_noreturn |= g_str_equal(name, "_Noreturn") || g_str_equal(name, "noreturn") ||
                          g_str_equal(name, "analyzer_noreturn");
    found->returns_twice |= g_str_equal(name, "returns_twice");
    found->is_weak |= g_str_equal(name, "weak");
    found->takes_format |= g_str_equal(name, "format");
    if (reading->declaration.kind == CXCursor_VarDecl &&
        (g_str_equal(name, "cleanup") || g_str_equal(name, "gnu")))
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

Attributes attributes_of(Builder *builder, CXCursor declaration) {
    Reading reading = {.builder = builder, .declaration = declaration};
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, read_attribute, &reading);
    return reading.found;
}
