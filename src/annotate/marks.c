#include "annotate/marks.h"

#include "annotate/sites.h"
#include "base/c_tokens.h"
#include "base/paths.h"
#include "base/words.h"
#include "edit/tree.h"
#include "report/display.h"

const char MARK_DEFINITIONS[] =
    "#ifdef __TENURE__\n"
    "#include <tenure/annotations.h>\n"
    "#elif !defined(tn_out)\n"
    "#define tn_own\n"
    "#define tn_ref\n"
    "#define tn_mut\n"
    "#define tn_out\n"
    "#define tn_sink\n"
    "#define tn_if(condition)\n"
    "#define tn_unsafe\n"
    "#define tn_strict struct tn_strict_file_\n"
    "#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L || \\\n"
    "    defined(__cplusplus) && __cplusplus >= 201103L || defined(_MSC_VER)\n"
    "#define tn_from(...)\n"
    "#else\n"
    "#define tn_from(lender)\n"
    "#endif\n"
    "#endif\n";

/* What <tenure/annotations.h> defines besides. */
static const char HELPERS[] =
    "TN_TAG TN_EXCLUSIVE TN_QUOTE TN_MARKER TN_MARKER_NAME tn_unsafe_block_";

static bool has_word(const char *text, CToken word) {
    for (const char *at = text; *at; at += word_length(at) ?: 1)
        if (word_length(at) == word.length && memcmp(at, word.start, word.length) == 0)
            return true;
    return false;
}

static bool is_reserved(CToken token) {
    return token.kind == C_WORD && g_ascii_strncasecmp(token.start, "tn_", 3) == 0 &&
           (has_word(MARK_DEFINITIONS, token) || has_word(HELPERS, token));
}

/* A project may have its own copy of the header. */
static bool brings_marks(CToken token) {
    g_autofree char *name = c_token_included_name(token);
    if (!name)
        return c_token_is(token, "TENURE_ANNOTATIONS_H");
    return g_str_equal(name, "tenure.h") || strstr(name, "tenure/");
}

bool marks_are_defined(const char *text, const char *place) {
    int depth = has_include_guard(text) ? -1 : 0;
    for (CToken token = c_token_first(text); token.start < place; token = c_token_next(token)) {
        depth += conditional_step(token);
        if (depth <= 0 && brings_marks(token))
            return true;
        if (depth <= 1 && c_token_starts_directive(token, "define") &&
            c_token_is(c_token_next(c_token_next(token)), "tn_own"))
            return true;
    }
    return false;
}

GHashTable *marks_clashes(const Project *project, GString *reasons) {
    g_autoptr(Tree) tree = tree_new(project, NULL);
    guint count = tree->files->len;
    g_autofree bool *provides = g_new0(bool, count);
    g_autoptr(GPtrArray) uses = g_ptr_array_new_full(count, g_free);
    g_ptr_array_set_size(uses, (int)count);
    g_autofree char *here = path_resolve(".");
    for (guint i = 0; i < count; i++) {
        const TreeFile *file = tree->files->pdata[i];
        g_autofree char *text = file->is_c ? tree_text(file) : NULL;
        for (CToken token = c_token_first(text ?: ""); token.kind; token = c_token_next(token)) {
            provides[i] |= brings_marks(token);
            if (uses->pdata[i] || !is_reserved(token))
                continue;
            g_autofree char *name = display_string(path_below(here, file->path) ?: file->path);
            uses->pdata[i] =
                g_strdup_printf("%s:%u: `%.*s`", name, token.line, (int)token.length, token.start);
        }
    }
    GHashTable *clashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < count; i++) {
        if (!uses->pdata[i] || provides[i])
            continue;
        g_autofree bool *companions = tree_companions(tree, tree->files->pdata[i]);
        bool is_mark = false;
        for (guint j = 0; j < count; j++)
            is_mark |= companions[j] && provides[j];
        if (is_mark)
            continue;
        for (guint j = 0; j < count; j++)
            if (companions[j])
                g_hash_table_add(clashes, g_strdup(((TreeFile *)tree->files->pdata[j])->path));
        g_string_append_printf(reasons,
                               "%s is a name that the marks need, so this file and those compiled "
                               "with it are left alone; rename it to annotate them\n",
                               (char *)uses->pdata[i]);
    }
    return clashes;
}
