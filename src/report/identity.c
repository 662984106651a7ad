/* What makes a finding the same one after lines have moved. */
#include "report/identity.h"

#include <inttypes.h>
#include <xxhash.h>

#include "report/display.h"

enum { LONGEST_CODE = 200 };

char *identity_code(const Report *report, Location where) {
    Text marked = sources_excerpt(report->sources, where).marked;
    char code[LONGEST_CODE];
    size_t length = 0;
    for (size_t i = 0; i < marked.length && length < sizeof code; i++)
        if (!g_ascii_isspace(marked.start[i]))
            code[length++] = marked.start[i];
    return display_text((Text){code, length});
}

char **identity_fingerprints(const Report *report) {
    char **fingerprints = g_new0(char *, report->findings->len + 1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < report->findings->len; i++) {
        const Finding *finding = report_finding_at(report, i);
        g_autofree char *code = identity_code(report, finding->where);
        char *key =
            g_strjoin("\n", finding->kind, sources_name(report->sources, finding->where.file),
                      finding->function, finding->message, code, NULL);
        unsigned occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key)) + 1;
        fingerprints[i] =
            g_strdup_printf("%016" PRIx64 ":%u", XXH3_64bits(key, strlen(key)), occurrence);
        g_hash_table_insert(seen, key, GUINT_TO_POINTER(occurrence));
    }
    return fingerprints;
}
