/* Each set of flags is tried once, on an empty file. */
#include "front/refusals.h"

#include <clang-c/Index.h>
#include <string.h>

/* clang's errors, joined; NULL when it takes the flags, and empty when it gives up. */
static char *complaints_about(const GPtrArray *flags) {
    g_autoptr(GPtrArray) all = g_ptr_array_copy((GPtrArray *)flags, NULL, NULL);
    g_ptr_array_add(all, "-xc");
    g_ptr_array_add(all, "-w");
    g_ptr_array_add(all, "-ferror-limit=0");
    CXIndex index = clang_createIndex(false, false);
    CXTranslationUnit tu = NULL;
    clang_parseTranslationUnit2(index, "/dev/null", (const char *const *)all->pdata, all->len, NULL,
                                0, CXTranslationUnit_KeepGoing, &tu);
    unsigned count = tu ? clang_getNumDiagnostics(tu) : 0;
    GString *text = !tu || count ? g_string_new(NULL) : NULL;
    for (unsigned i = 0; i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
        CXString spelling = clang_getDiagnosticSpelling(diagnostic);
        g_string_append(text, clang_getCString(spelling));
        clang_disposeString(spelling);
        clang_disposeDiagnostic(diagnostic);
    }
    clang_disposeTranslationUnit(tu);
    clang_disposeIndex(index);
    return text ? g_string_free(text, false) : NULL;
}

static bool are_taken(const GPtrArray *flags) {
    g_autofree char *complaints = complaints_about(flags);
    return !complaints;
}

/* `-target NAME` is how a caller insists on one. */
static bool is_optional(const char *flag) {
    return g_str_has_prefix(flag, "-m") || (g_str_has_prefix(flag, "-f") && !strchr(flag, '/')) ||
           g_str_has_prefix(flag, "-std=");
}

static bool is_quoted_in(const char *complaints, const char *flag) {
    g_autofree char *quoted = g_strdup_printf("'%s'", flag);
    return g_str_has_prefix(flag, "-m") && strstr(complaints, quoted);
}

static void take_what_fits(GPtrArray *taken, GPtrArray *doubted) {
    for (guint i = 0; i < doubted->len;) {
        g_ptr_array_add(taken, doubted->pdata[i]);
        if (are_taken(taken)) {
            g_ptr_array_remove_index(doubted, i);
        } else {
            g_ptr_array_remove_index(taken, taken->len - 1);
            i++;
        }
    }
}

/* clang mostly quotes what it refuses. If that is not all, the flags are tried one by one. */
static void find_refused(GPtrArray *flags, GHashTable *refused) {
    g_autofree char *complaints = flags->len ? complaints_about(flags) : NULL;
    for (guint i = flags->len; complaints && i-- > 0;)
        if (is_quoted_in(complaints, flags->pdata[i]))
            g_hash_table_add(refused, g_strdup(g_ptr_array_remove_index(flags, i)));
    if (!complaints || are_taken(flags))
        return;
    g_autoptr(GPtrArray) taken = g_ptr_array_new(), doubted = g_ptr_array_new();
    for (guint i = 0, targets = 0; i < flags->len; i++) {
        if (g_str_has_prefix(flags->pdata[i], "--target="))
            g_ptr_array_insert(doubted, targets++, flags->pdata[i]);
        else
            g_ptr_array_add(is_optional(flags->pdata[i]) ? doubted : taken, flags->pdata[i]);
    }
    g_autofree char *obstacle = complaints_about(taken);
    if (obstacle && !*obstacle)
        g_hash_table_add(refused, "-target");
    take_what_fits(taken, doubted);
    take_what_fits(taken, doubted); /* one may have needed a later one */
    for (guint i = 0; i < doubted->len; i++)
        g_hash_table_add(refused, g_strdup(doubted->pdata[i]));
}

GHashTable *refused_flags(char *const *flags) {
    static GHashTable *answers;
    if (!answers)
        answers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    g_autoptr(GString) key = g_string_new(NULL);
    for (size_t i = 0; flags[i]; i++) {
        if (is_optional(flags[i]) || g_str_has_prefix(flags[i], "--target=") ||
            g_str_equal(flags[i], "-target") || (i && g_str_equal(flags[i - 1], "-target"))) {
            g_ptr_array_add(tried, flags[i]);
            g_string_append_printf(key, "%s\n", flags[i]);
        }
    }
    GHashTable *refused = g_hash_table_lookup(answers, key->str);
    if (!refused) {
        refused = g_hash_table_new(g_str_hash, g_str_equal);
        g_hash_table_insert(answers, g_strdup(key->str), refused);
        find_refused(tried, refused);
    }
    return refused;
}

bool flag_may_matter(const char *flag) {
    return !g_regex_match_simple(
        "^-f(no-)?(cf-protection|stack-protector)|^-m(no-)?(indirect-branch|function-return|"
        "(preferred|incoming)-stack-boundary|fp-ret-in-387|skip-rax-setup|(record|nop)-mcount|"
        "fentry|"
        "harden-sls|stack-protector-guard|long-?calls|thumb-interwork|little-endian|accumulate-|"
        "align-|text-section-literals|sched-|poke-function-name|red-zone|save-restore|relax|"
        "omit-leaf|branch-protection|outline-atomics|prefer-vector-width|inline-|tls-)",
        flag, G_REGEX_RAW, 0);
}
