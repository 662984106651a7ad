/* libclang gives no attribute's arguments, so they are read from text. */
#include "front/allocation.h"

#include <stdlib.h>
#include <string.h>

#include "base/words.h"
#include "front/damage.h"
#include "front/spans.h"
#include "front/symbols.h"

static const char BLANKS[] = " \t\r\n\\";

void allocation_add_releaser(Builder *builder, Allocation *allocation, const char *arguments) {
    arguments += strspn(arguments, BLANKS);
    if (g_str_has_prefix(arguments, "__builtin_"))
        arguments += strlen("__builtin_");
    size_t length = word_length(arguments);
    StringId name = intern_bytes(builder, arguments, length);
    if (allocation->releaser.index) {
        allocation->has_more_releasers |= name.index != allocation->releaser.index;
        return;
    }
    const char *rest = arguments + length + strspn(arguments + length, BLANKS);
    allocation->releaser = name;
    allocation->released_argument = *rest == ',' ? MAX(strtoul(rest + 1, NULL, 0), 1) : 1;
}

/* Reads each `NAME(family, 1, 3)`, and returns its positions as bits. */
static uint32_t read_positions(Builder *builder, Allocation *allocation, const char *printed,
                               const char *name) {
    uint32_t positions = 0;
    for (const char *at = printed; (at = strstr(at, name));) {
        at += strlen(name);
        at += *at == '"';
        allocation->family = intern_bytes(builder, at, word_length(at));
        for (at += strcspn(at, ",)"); *at == ','; at += 1 + strcspn(at + 1, ",)")) {
            unsigned long position = strtoul(at + 1, NULL, 10);
            if (position >= 1 && position <= 32)
                positions |= UINT32_C(1) << (position - 1);
        }
    }
    return positions;
}

void allocation_add_ownership(Builder *builder, Allocation *allocation, const char *printed) {
    read_positions(builder, allocation, printed, "ownership_returns(");
    allocation->takes |= read_positions(builder, allocation, printed, "ownership_takes(");
    allocation->holds |= read_positions(builder, allocation, printed, "ownership_holds(");
}

/* The arguments of the first call in the text, if they start with the name of a function. */
static const char *releaser_in(Builder *builder, const char *text) {
    text += word_length(text);
    text += strspn(text, BLANKS);
    if (*text++ != '(')
        return NULL;
    text += strspn(text, BLANKS);
    bool is_function = g_str_has_prefix(text, "__builtin_") ||
                       is_function_name(builder, intern_bytes(builder, text, word_length(text)));
    return is_function ? text : NULL;
}

/* Whether nothing that ends a declaration stands between two places of one text. */
static bool share_a_declaration(const char *a, const char *b) {
    const char *first = MIN(a, b);
    return first + strcspn(first, ";{}") >= MAX(a, b);
}

static GArray *find_refusals(CXTranslationUnit tu) {
    GArray *places = g_array_new(false, false, sizeof(CXSourceLocation));
    for (unsigned i = 0; i < clang_getNumDiagnostics(tu); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        if (refuses_releaser(diagnostic))
            g_array_append_val(places, location);
        clang_disposeDiagnostic(diagnostic);
    }
    return places;
}

void allocation_add_refused(Builder *builder, Allocation *allocation, CXCursor function) {
    if (!builder->refused_releasers)
        builder->refused_releasers = find_refusals(builder->tu);
    for (guint i = 0; i < builder->refused_releasers->len; i++) {
        CXSourceLocation location = *ROW(builder->refused_releasers, CXSourceLocation, i);
        Text name =
            text_from(builder, clang_getExpansionLocation, clang_getCursorLocation(function));
        Text used = text_from(builder, clang_getExpansionLocation, location);
        if (name.file != used.file || !share_a_declaration(name.rest, used.rest))
            continue;
        /* An attribute's macro takes the releaser as its first argument, or has it written out. */
        const char *arguments = name.rest == used.rest ? NULL : releaser_in(builder, used.rest);
        if (!arguments)
            arguments =
                releaser_in(builder, text_from(builder, clang_getSpellingLocation, location).rest);
        if (arguments)
            allocation_add_releaser(builder, allocation, arguments);
    }
}
