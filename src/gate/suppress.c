/* Finds the comments that suppress findings, and pairs them with those. */
#include "gate/suppress.h"

#include <string.h>

#include "base/words.h"
#include "report/kinds.h"
#include "report/listing.h"

#define MARKER "tenure-ignore"
#define BLANKS " \t"

typedef struct {
    Location where;
    char *kind, *reason;
    uint32_t target; /* the line that it speaks of */
    bool is_used;
} Suppression;

static void free_suppression(void *data) {
    Suppression *suppression = data;
    g_free(suppression->kind);
    g_free(suppression->reason);
    g_free(suppression);
}

/* Walks a file, knowing only enough C to tell comments from code and from literals. */
typedef struct {
    Report *report;
    GPtrArray *found;     /* Suppression */
    size_t first_waiting; /* those from here on wait for the next line of code */
    const char *file, *at, *end, *line_start;
    uint32_t line, last_code_line;
} Scanner;

static bool is_at(const Scanner *scanner, const char *text) {
    return strncmp(scanner->at, text, strlen(text)) == 0;
}

static bool is_at_line_end(const Scanner *scanner) {
    return scanner->at == scanner->end || *scanner->at == '\n' || *scanner->at == '\r';
}

static void advance(Scanner *scanner) {
    if (scanner->at == scanner->end)
        return;
    bool ends_line = is_at_line_end(scanner);
    scanner->at += is_at(scanner, "\r\n") ? 2 : 1;
    if (ends_line) {
        scanner->line++;
        scanner->line_start = scanner->at;
    }
}

static void skip_literal(Scanner *scanner) {
    char quote = *scanner->at++;
    while (!is_at_line_end(scanner) && *scanner->at != quote) {
        if (*scanner->at == '\\')
            scanner->at++;
        advance(scanner);
    }
    advance(scanner);
}

/* `words` is what follows the marker: ` KIND: REASON`. */
static void add_suppression(Scanner *scanner, Location where, const char *words, uint32_t target) {
    words += strspn(words, BLANKS ":");
    size_t kind_length = strcspn(words, BLANKS ":");
    g_autofree char *kind = g_ascii_strdown(words, (gssize)kind_length);
    const char *reason = words + kind_length + strspn(words + kind_length, BLANKS ":-*");
    if (!*kind || (kind_exists(kind) && !*reason)) {
        report_warning(scanner->report, where,
                       "this suppresses nothing: write `" MARKER " %s: REASON`",
                       *kind ? kind : "KIND");
    } else if (!kind_exists(kind)) {
        report_warning(scanner->report, where,
                       "this suppresses nothing: `%s` is no kind of finding", kind);
    } else {
        Suppression *suppression = g_new(Suppression, 1);
        *suppression =
            (Suppression){where, g_steal_pointer(&kind), g_strdup(reason), target, false};
        g_ptr_array_add(scanner->found, suppression);
    }
}

/* Reads up to the end of the comment or of the line, whichever comes first. */
static void scan_comment_line(Scanner *scanner, bool is_block, uint32_t target) {
    const char *start = scanner->at;
    while (!is_at_line_end(scanner) && !(is_block && is_at(scanner, "*/")))
        scanner->at++;
    while (start < scanner->at && strchr(BLANKS "*/!", *start))
        start++;
    if (g_ascii_strncasecmp(start, MARKER, strlen(MARKER)) != 0)
        return;
    Location where = {scanner->file, scanner->line, start - scanner->line_start + 1, 0};
    start += strlen(MARKER);
    g_autofree char *words = g_strndup(start, scanner->at - start);
    add_suppression(scanner, where, words, target);
}

static void scan_comment(Scanner *scanner) {
    bool is_block = is_at(scanner, "/*");
    uint32_t target = scanner->last_code_line == scanner->line ? scanner->line : 0;
    scanner->at += 2;
    scan_comment_line(scanner, is_block, target);
    while (is_block && scanner->at < scanner->end && !is_at(scanner, "*/")) {
        advance(scanner);
        scan_comment_line(scanner, is_block, target);
    }
    if (is_block && scanner->at < scanner->end)
        scanner->at += 2;
}

static void meet_code(Scanner *scanner) {
    scanner->last_code_line = scanner->line;
    for (; scanner->first_waiting < scanner->found->len; scanner->first_waiting++) {
        Suppression *suppression = scanner->found->pdata[scanner->first_waiting];
        suppression->target = suppression->target ?: scanner->line;
    }
}

static void scan_file(Report *report, const char *file, GPtrArray *found) {
    Text text = sources_text(report->sources, file);
    if (!text.length || !strcasestr(text.start, MARKER))
        return;
    Scanner scanner = {report,     found, found->len, file, text.start, text.start + text.length,
                       text.start, 1,     0};
    while (scanner.at < scanner.end) {
        char c = *scanner.at;
        if (is_at(&scanner, "/*") || is_at(&scanner, "//")) {
            scan_comment(&scanner);
            continue;
        }
        if (g_ascii_isgraph(c))
            meet_code(&scanner);
        if (c == '"' || c == '\'')
            skip_literal(&scanner);
        else
            advance(&scanner);
    }
}

static char *place_key(const char *file, uint32_t line) {
    return g_strdup_printf("%u %s", line, file);
}

/* Does the reason have the first `name` of the headline, or the object? */
static bool names_subject(const Suppression *suppression, const Finding *finding) {
    g_auto(GStrv) given = quoted_names(suppression->reason);
    g_auto(GStrv) names = quoted_names(finding->message);
    return (*names && g_strv_contains((const char *const *)given, *names)) ||
           (finding->object && g_strv_contains((const char *const *)given, finding->object));
}

/* The comments of one line are paired with its findings in this order. */
typedef enum { FITS_NAME, FITS_KIND, FITS_FAMILY, FITS_ANYTHING } Fit;

static bool fits(const Suppression *suppression, const Finding *finding, Fit fit) {
    bool has_family = g_str_equal(kind_family(suppression->kind), kind_family(finding->kind));
    if (fit == FITS_NAME)
        return has_family && names_subject(suppression, finding);
    if (fit == FITS_KIND)
        return g_str_equal(suppression->kind, finding->kind);
    return has_family || fit == FITS_ANYTHING;
}

static bool take_comment(GHashTable *by_place, Location where, const Finding *finding, Fit fit) {
    g_autofree char *key = place_key(where.file, where.line);
    const GPtrArray *here = g_hash_table_lookup(by_place, key);
    for (size_t i = 0; here && i < here->len; i++) {
        Suppression *suppression = here->pdata[i];
        if (!suppression->is_used && fits(suppression, finding, fit))
            return suppression->is_used = true;
    }
    return false;
}

/* A fault may also be answered where its harm shows, which can be of another kind. */
static bool take_comments_at_harm(GHashTable *by_place, const Finding *finding) {
    bool is_taken = false;
    for (uint32_t i = 0; i < finding->affected_count; i++)
        is_taken |= take_comment(by_place, finding->affected[i].where, finding, FITS_FAMILY) ||
                    take_comment(by_place, finding->affected[i].where, finding, FITS_ANYTHING);
    if (finding->rank == RANK_PROVED || g_str_equal(finding->kind, "leak"))
        return is_taken;
    for (uint32_t i = finding_fault_step(finding); i < finding->note_count; i++)
        is_taken |= take_comment(by_place, finding->notes[i].where, finding, FITS_FAMILY);
    return is_taken;
}

/* A comment at a `goto` answers that jump, and one at the place that it leads to answers all. */
static void answer_exits(Report *report, GHashTable *by_place) {
    g_autoptr(GHashTable) answered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Fit fit = FITS_NAME; fit <= FITS_FAMILY; fit++) {
        for (size_t i = 0; i < report->findings->len; i++) {
            Finding *finding = report_row(report, i);
            if (finding->answer)
                continue;
            g_autofree char *fault = listing_fault_key(finding);
            g_autofree char *exit =
                g_strdup_printf("%s %u %u", fault, finding->where.line, finding->where.column);
            if ((finding->jump.file && take_comment(by_place, finding->jump, finding, fit)) ||
                (g_str_equal(finding->kind, "leak") && g_hash_table_contains(answered, exit))) {
                finding->answer = ANSWER_COMMENT;
            } else if (take_comment(by_place, finding->where, finding, fit)) {
                finding->answer = ANSWER_COMMENT;
                g_hash_table_add(answered, g_steal_pointer(&exit));
            }
        }
    }
}

/* Each exit of a leak needs a change of its own. The uses after one release do not. */
static void answer_findings(Report *report, GHashTable *by_place) {
    g_autoptr(GHashTable) whole = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    answer_exits(report, by_place);
    for (size_t i = 0; i < report->findings->len; i++) {
        const Finding *finding = report_finding_at(report, i);
        if (take_comments_at_harm(by_place, finding) ||
            (finding->answer && !g_str_equal(finding->kind, "leak")))
            g_hash_table_add(whole, listing_fault_key(finding));
    }
    for (size_t i = 0; i < report->findings->len; i++) {
        g_autofree char *fault = listing_fault_key(report_finding_at(report, i));
        if (g_hash_table_contains(whole, fault))
            report_row(report, i)->answer = ANSWER_COMMENT;
    }
}

static GHashTable *index_by_place(const GPtrArray *suppressions) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < suppressions->len; i++) {
        Suppression *suppression = suppressions->pdata[i];
        g_autofree char *key = place_key(suppression->where.file, suppression->target);
        GPtrArray *here = g_hash_table_lookup(index, key);
        if (!here)
            g_hash_table_insert(index, g_steal_pointer(&key), here = g_ptr_array_new());
        g_ptr_array_add(here, suppression);
    }
    return index;
}

void suppress_findings(Report *report, GHashTable *files) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(free_suppression);
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *file; g_hash_table_iter_next(&each, &file, NULL);)
        scan_file(report, file, found);

    g_autoptr(GHashTable) by_place = index_by_place(found);
    if (found->len)
        answer_findings(report, by_place);
    for (size_t i = 0; i < found->len; i++) {
        const Suppression *suppression = found->pdata[i];
        if (!suppression->is_used)
            report_warning(report, suppression->where, "this suppression matches no `%s` finding",
                           suppression->kind);
    }
    report_settle(report);
}
