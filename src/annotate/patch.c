/* Inserts the marks of one file, and the lines that define them. */
#include "annotate/patch.h"

#include <stdbool.h>
#include <string.h>

#include "annotate/marks.h"
#include "annotate/sites.h"

static bool insert(const Patch *patch, const char *at, const char *text, Edits *edits) {
    size_t offset = at - patch->text;
    return edits_replace(edits, patch->file, offset, offset, text);
}

static bool insert_marks(const Patch *patch, bool as_attributes, Edits *edits) {
    bool fits = true;
    for (guint i = 0; i < patch->insertions->len && fits; i++) {
        Insertion insertion = g_array_index(patch->insertions, Insertion, i);
        const char *at = insertion.at;
        g_autofree char *text =
            g_strdup_printf(as_attributes ? "%s__attribute__((btf_type_tag(\"%s\")))%s" : "%s%s%s",
                            at[-1] == '*' || g_ascii_isspace(at[-1]) ? "" : " ", insertion.word,
                            g_ascii_isalpha(*at) || *at == '_' ? " " : "");
        fits = insert(patch, at, text, edits);
    }
    return fits;
}

bool patch_apply(const Patch *patch, Edits *edits) {
    const char *first = g_array_index(patch->insertions, Insertion, 0).at;
    return (marks_are_defined(patch->text, first) ||
            insert(patch, site_of_definitions(patch->text), MARK_DEFINITIONS, edits)) &&
           insert_marks(patch, false, edits);
}

bool patch_try(const Patch *patch, Edits *edits) {
    return insert_marks(patch, true, edits);
}
