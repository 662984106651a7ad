/* An error inside a macro counts where the macro is used. */
#include "front/damage.h"

#include <stdint.h>

typedef struct {
    CXFile file;
    unsigned offset;
} Spot;

static Spot spot_at(CXSourceLocation location) {
    Spot spot;
    clang_getExpansionLocation(location, &spot.file, NULL, NULL, &spot.offset);
    return spot;
}

static int compare_spots(gconstpointer first, gconstpointer second) {
    const Spot *a = first, *b = second;
    if (a->file != b->file)
        return (uintptr_t)a->file < (uintptr_t)b->file ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

bool refuses_releaser(CXDiagnostic diagnostic) {
    CXString text = clang_getDiagnosticSpelling(diagnostic);
    bool does = g_str_equal(clang_getCString(text), "'malloc' attribute takes no arguments");
    clang_disposeString(text);
    return does;
}

bool is_real_error(CXDiagnostic diagnostic) {
    return !refuses_releaser(diagnostic) &&
           clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
}

GArray *damage_find(CXTranslationUnit tu) {
    GArray *spots = g_array_new(false, false, sizeof(Spot));
    for (unsigned i = 0; i < clang_getNumDiagnostics(tu); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
        Spot spot = spot_at(clang_getDiagnosticLocation(diagnostic));
        if (is_real_error(diagnostic))
            g_array_append_val(spots, spot);
        clang_disposeDiagnostic(diagnostic);
    }
    g_array_sort(spots, compare_spots);
    return spots;
}

static bool has_spot_between(const GArray *spots, Spot from, Spot to) {
    guint low = 0, high = spots->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (compare_spots(&g_array_index(spots, Spot, middle), &from) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < spots->len && compare_spots(&g_array_index(spots, Spot, low), &to) <= 0;
}

static bool is_broken(CXCursor cursor) {
    if (clang_isDeclaration(cursor.kind))
        return clang_isInvalidDeclaration(cursor);
    if (cursor.kind == CXCursor_UnexposedExpr)
        return clang_getCursorType(cursor).kind == CXType_Dependent;
    if (cursor.kind != CXCursor_TypeRef && cursor.kind != CXCursor_DeclRefExpr &&
        cursor.kind != CXCursor_MemberRefExpr)
        return false;
    return clang_isInvalidDeclaration(clang_getCursorReferenced(cursor));
}

static enum CXChildVisitResult find_broken(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                           G_GNUC_UNUSED CXClientData data) {
    return is_broken(cursor) ? CXChildVisit_Break : CXChildVisit_Recurse;
}

const char *damage_to(const GArray *damage, CXCursor definition) {
    if (!damage->len)
        return NULL;
    CXSourceRange extent = clang_getCursorExtent(definition);
    if (has_spot_between(damage, spot_at(clang_getRangeStart(extent)),
                         spot_at(clang_getRangeEnd(extent))))
        return "it has a compile error";
    if (is_broken(definition) || clang_visitChildren(definition, find_broken, NULL))
        return "it uses a declaration that has a compile error";
    return NULL;
}
