/* Entries of version 1. Such an entry stands for one object in one function, whatever its exits.
 *
 * The tenure that wrote it worded findings differently, put them on other lines, and reported a
 * callee's fault in each caller. So an entry is known by its function, its file and the names in
 * its headline, and a place that a finding affects counts as that finding.
 */
#include <string.h>

#include "base/words.h"
#include "gate/pairing.h"
#include "report/kinds.h"
#include "report/listing.h"

/* A greater one is paired first. */
typedef enum {
    UNLIKE,
    MOVED,               /* the same names and code, in another file */
    SAME_CODE,           /* with names that may be other spellings of one object */
    SOME_NAMES,          /* those of one headline are among those of the other */
    SOME_NAMES_AND_CODE, /* or they end in the same field */
    SAME_NAMES,
    SAME_HEADLINE,
    SAME_NAMES_AND_CODE,
    SAME_HEADLINE_AND_CODE,
} Likeness;

/* An exit, or a place that it affects. */
typedef struct {
    json_t *record;
    char **names;
    const Finding *finding;
    char *claim; /* one entry may take it: the object, or the affected place */
} Site;

typedef struct {
    Likeness likeness;
    json_t *entry;
    const Site *site;
} Candidate;

static void free_site(void *data) {
    Site *site = data;
    json_decref(site->record);
    g_strfreev(site->names);
    g_free(site->claim);
    g_free(site);
}

/* An object that is lost in two ways had one entry, though it has two headlines. */
static char *object_key(const Finding *finding) {
    Location origin = finding->origin;
    if (!origin.file || !finding->object)
        return listing_fault_key(finding);
    return g_strdup_printf("%s %p %p %p %u %u", kind_family(finding->kind), finding->function,
                           finding->object, origin.file, origin.line, origin.column);
}

/* Takes the record and the claim. */
static void add_site(GHashTable *sites, json_t *record, const Finding *finding, char *claim) {
    Site site = {record, quoted_names(entry_text(record, "message")), finding, claim};
    char *function = (char *)entry_text(record, "function");
    GPtrArray *here = g_hash_table_lookup(sites, function);
    if (!here)
        g_hash_table_insert(sites, function, here = g_ptr_array_new_with_free_func(free_site));
    g_ptr_array_add(here, g_memdup2(&site, sizeof site));
}

/* Function -> GPtrArray of Site. */
static GHashTable *find_sites(const Pairing *pairing) {
    GHashTable *sites =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < pairing->report->findings->len; i++) {
        const Finding *finding = report_finding_at(pairing->report, i);
        add_site(sites, record_exit(pairing->recorder, finding), finding, object_key(finding));
        for (uint32_t j = 0; j < finding->affected_count; j++)
            add_site(sites, record_affected(pairing->recorder, &finding->affected[j]), finding,
                     g_strdup_printf("%p", (const void *)&finding->affected[j]));
    }
    return sites;
}

static bool includes(char **all, char **some) {
    for (; *some; some++)
        if (!g_strv_contains((const char *const *)all, *some))
            return false;
    return true;
}

/* `name` of `list->head->name`, and a variable itself. */
static const char *last_part(const char *name) {
    const char *part = name + strlen(name);
    while (part > name && (is_word_byte(part[-1]) || part[-1] == '[' || part[-1] == ']'))
        part--;
    return part;
}

static const char *last_name(char **names) {
    return names[g_strv_length(names) - 1];
}

/* A pointer can be reached in many ways, and two analyses choose different ones. But two variables
 * are two objects, and so are two fields of one holder: what precedes their last parts is equal. */
static bool may_be_one_object(char **ours, char **theirs) {
    if (!*ours || !*theirs)
        return true;
    const char *a = last_name(ours), *b = last_name(theirs);
    size_t length = last_part(a) - a;
    return length != (size_t)(last_part(b) - b) || strncmp(a, b, length) != 0;
}

static bool end_in_one_field(char **names, const char *other) {
    for (; *names && last_part(other) != other; names++)
        if (g_str_equal(last_part(*names), last_part(other)))
            return true;
    return false;
}

/* As in "the object from `make`", for what has no name, or only one that a macro hides. */
static bool names_only_maker(const json_t *entry) {
    const char *message = entry_text(entry, "message"), *maker = strstr(message, " from `");
    return maker && strchr(message, '`') > maker;
}

static bool agree(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static Likeness compare(const json_t *entry, char **names, const Site *site) {
    const char *kind = entry_text(site->record, "kind");
    if (kind && !g_str_equal(kind_family(kind), kind_family(entry_text(entry, "kind"))))
        return UNLIKE;
    bool has_code = agree(entry, site->record, "code");
    bool has_theirs = includes(names, site->names), has_ours = includes(site->names, names);
    if (!agree(entry, site->record, "file"))
        return has_code && has_theirs && has_ours ? MOVED : UNLIKE;
    if (agree(entry, site->record, "message"))
        return has_code ? SAME_HEADLINE_AND_CODE : SAME_HEADLINE;
    if (has_theirs && has_ours)
        return has_code ? SAME_NAMES_AND_CODE : SAME_NAMES;
    const char *object = kind ? site->finding->object : NULL;
    if ((*names && *site->names && (has_theirs || has_ours)) ||
        (object && g_strv_contains((const char *const *)names, object)))
        return has_code ? SOME_NAMES_AND_CODE : SOME_NAMES;
    if (has_code && *site->names && end_in_one_field(names, last_name(site->names)))
        return SOME_NAMES_AND_CODE;
    bool has_one_name = names_only_maker(entry) != names_only_maker(site->record);
    return has_code && (has_one_name || may_be_one_object(names, site->names)) ? SAME_CODE : UNLIKE;
}

static void add_candidates(const Pairing *pairing, json_t *entry, const GPtrArray *sites,
                           GArray *candidates) {
    g_auto(GStrv) names = quoted_names(entry_text(entry, "message"));
    for (guint i = 0; sites && i < sites->len; i++) {
        Candidate candidate = {compare(entry, names, sites->pdata[i]), entry, sites->pdata[i]};
        if (candidate.likeness > MOVED ||
            (candidate.likeness == MOVED &&
             pairing->is_covered(entry_text(entry, "file"), pairing->context)))
            g_array_append_val(candidates, candidate);
    }
}

static int most_alike_first(const void *a, const void *b) {
    return (int)((const Candidate *)b)->likeness - (int)((const Candidate *)a)->likeness;
}

void pair_objects(const Pairing *pairing) {
    g_autoptr(GHashTable) sites = NULL;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (size_t i = 0; i < json_array_size(pairing->entries); i++) {
        json_t *entry = json_array_get(pairing->entries, i);
        if (!entry_text(entry, "function") || entry_text(entry, "guard"))
            continue;
        sites = sites ?: find_sites(pairing);
        add_candidates(pairing, entry, g_hash_table_lookup(sites, entry_text(entry, "function")),
                       candidates);
    }
    g_array_sort(candidates, most_alike_first); /* which is stable */
    g_autoptr(GHashTable) claimed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) old = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (json_object_size(candidate->entry) &&
            g_hash_table_add(claimed, candidate->site->claim)) {
            json_object_clear(candidate->entry);
            g_hash_table_add(old, object_key(candidate->site->finding));
        }
    }
    for (size_t i = 0; i < pairing->report->findings->len; i++) {
        Finding *finding = report_row(pairing->report, i);
        g_autofree char *object = object_key(finding);
        if (!finding->answer && g_hash_table_contains(old, object))
            finding->answer = ANSWER_OLD;
    }
}
