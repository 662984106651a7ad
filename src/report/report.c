/* Collects what the analyses say, and puts it in a fixed order without repeats. */
#include "report/report.h"

#include <string.h>

#include "base/words.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

void finding_clear(Finding *finding) {
    g_free((Note *)finding->notes);
    g_free((Affected *)finding->affected);
    for (uint32_t i = 0; i < finding->other_exit_count; i++)
        finding_clear((Finding *)&finding->other_exits[i]);
    g_free((Finding *)finding->other_exits);
}

Report *report_new(void) {
    Report *report = g_new0(Report, 1);
    report->findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    report->skipped = g_array_new(FALSE, FALSE, sizeof(Skipped));
    report->errors = g_array_new(FALSE, FALSE, sizeof(Complaint));
    report->warnings = g_array_new(FALSE, FALSE, sizeof(Complaint));
    g_array_set_clear_func(report->findings, (GDestroyNotify)finding_clear);
    coverage_start(&report->coverage);
    report->sources = sources_new();
    report->strings = g_string_chunk_new(1 << 14);
    g_mutex_init(&report->lock);
    return report;
}

void report_free(Report *report) {
    g_array_unref(report->findings);
    g_array_unref(report->skipped);
    g_array_unref(report->errors);
    g_array_unref(report->warnings);
    coverage_clear(&report->coverage);
    sources_free(report->sources);
    g_string_chunk_free(report->strings);
    g_mutex_clear(&report->lock);
    g_free(report);
}

/* Equal strings of one report have equal addresses. */
static const char *intern(Report *report, const char *text) {
    return g_string_chunk_insert_const(report->strings, text ? text : "");
}

static Location intern_location(Report *report, Location where) {
    where.file = intern(report, where.file);
    return where;
}

void report_finding(Report *report, const Finding *finding) {
    g_assert(finding->later_note_count <= finding->note_count);
    g_assert(!finding->other_exits);
    g_assert(finding->tier != TIER_MINOR || g_str_equal(finding->kind, "leak"));
    g_assert(finding->tier == TIER_DEFAULT || finding->rank != RANK_PROVED);
    g_mutex_lock(&report->lock);
    Note *notes = g_new(Note, finding->note_count);
    for (uint32_t i = 0; i < finding->note_count; i++)
        notes[i] = (Note){intern_location(report, finding->notes[i].where),
                          intern(report, finding->notes[i].message), finding->notes[i].depth};
    Affected *affected = g_new(Affected, finding->affected_count);
    for (uint32_t i = 0; i < finding->affected_count; i++)
        affected[i] = (Affected){intern_location(report, finding->affected[i].where),
                                 intern(report, finding->affected[i].function),
                                 intern(report, finding->affected[i].message)};
    Finding copy = *finding;
    copy.kind = intern(report, finding->kind);
    copy.function = intern(report, finding->function);
    copy.where = intern_location(report, finding->where);
    copy.message = intern(report, finding->message);
    copy.label = intern(report, finding->label);
    copy.help = finding->help ? intern(report, finding->help) : NULL;
    copy.notes = notes;
    copy.affected = affected;
    if (finding->remedy.releaser)
        copy.remedy.releaser = intern(report, finding->remedy.releaser);
    if (finding->remedy.example.file)
        copy.remedy.example = intern_location(report, finding->remedy.example);
    copy.object = finding->object ? intern(report, finding->object) : NULL;
    if (finding->origin.file)
        copy.origin = intern_location(report, finding->origin);
    if (finding->jump.file)
        copy.jump = intern_location(report, finding->jump);
    g_array_append_val(report->findings, copy);
    g_mutex_unlock(&report->lock);
}

void report_skipped(Report *report, const char *file, const char *function, const char *reason,
                    bool is_annotated) {
    g_mutex_lock(&report->lock);
    Skipped skipped = {intern(report, file), intern(report, function), intern(report, reason),
                       is_annotated, false};
    g_array_append_val(report->skipped, skipped);
    g_mutex_unlock(&report->lock);
}

static void complain(Report *report, GArray *list, Complaint given) {
    g_mutex_lock(&report->lock);
    Complaint complaint = {intern_location(report, given.where), intern(report, given.source),
                           intern(report, given.message)};
    g_array_append_val(list, complaint);
    g_mutex_unlock(&report->lock);
}

void report_error(Report *report, const char *source, Location where, const char *message) {
    complain(report, report->errors, (Complaint){where, source, message});
}

void report_warning(Report *report, Location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    complain(report, report->warnings, (Complaint){where, where.file, message});
}

static int compare_lines(Location a, Location b) {
    return strcmp(a.file, b.file) ?: ORDER(a.line, b.line);
}

int location_compare(Location a, Location b) {
    return compare_lines(a, b) ?: ORDER(a.column, b.column) ?: ORDER(a.length, b.length);
}

int jump_compare(const Finding *a, const Finding *b) {
    return ORDER(a->jump.line, b->jump.line) ?: ORDER(a->jump.column, b->jump.column);
}

/* The shorter path comes first: it is the one that a reader is shown. */
static int compare_paths(const Finding *a, const Finding *b) {
    int order = ORDER(a->note_count, b->note_count);
    for (uint32_t i = 0; !order && i < a->note_count; i++)
        order = location_compare(a->notes[i].where, b->notes[i].where)
                    ?: strcmp(a->notes[i].message, b->notes[i].message);
    return order ?: ORDER(a->later_note_count, b->later_note_count);
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int order = ORDER(a->tier, b->tier) ?: ORDER(a->rank, b->rank);
    order = order ?: location_compare(a->where, b->where);
    order = order ?: strcmp(a->kind, b->kind) ?: strcmp(a->function, b->function);
    order = order ?: strcmp(a->message, b->message) ?: jump_compare(a, b) ?: compare_paths(a, b);
    order = order ?: strcmp(a->label, b->label) ?: g_strcmp0(a->help, b->help);
    order = order ?: g_strcmp0(a->object, b->object) ?: g_strcmp0(a->origin.file, b->origin.file);
    return order || !a->origin.file ? order : location_compare(a->origin, b->origin);
}

static int compare_affected(const void *left, const void *right) {
    const Affected *a = left, *b = right;
    int order = location_compare(a->where, b->where) ?: strcmp(a->function, b->function);
    return order ?: strcmp(a->message, b->message);
}

/* An annotated one comes first, so that it is the one that is kept. */
static int compare_skipped(const void *left, const void *right) {
    const Skipped *a = left, *b = right;
    int order = strcmp(a->file, b->file) ?: strcmp(a->function, b->function);
    return order ?: ORDER(b->is_annotated, a->is_annotated) ?: strcmp(a->reason, b->reason);
}

static int compare_complaints(const void *left, const void *right) {
    const Complaint *a = left, *b = right;
    int order = location_compare(a->where, b->where) ?: strcmp(a->message, b->message);
    return order ?: strcmp(a->source, b->source);
}

typedef bool RowTest(const void *row, const void *last_kept, void *context);

static size_t drop_rows(GArray *rows, RowTest *is_dropped, void *context) {
    size_t size = g_array_get_element_size(rows), kept = 0, count = rows->len;
    char *spare = g_alloca(size);
    for (size_t i = 0; i < count; i++) {
        char *row = rows->data + i * size, *place = rows->data + kept * size;
        if (is_dropped(row, kept ? place - size : NULL, context))
            continue;
        /* Dropped rows gather at the end, where the array clears them. */
        memcpy(spare, place, size);
        memmove(place, row, size);
        memcpy(row, spare, size);
        kept++;
    }
    g_array_set_size(rows, kept);
    return count - kept;
}

static bool repeats_skipped(const void *row, const void *last_kept, void *context G_GNUC_UNUSED) {
    const Skipped *a = row, *b = last_kept;
    return b && a->file == b->file && a->function == b->function;
}

/* An error in a header is told once, not for each file that includes it. */
static bool repeats_complaint(const void *row, const void *last_kept, void *context G_GNUC_UNUSED) {
    const Complaint *a = row, *b = last_kept;
    return b && !location_compare(a->where, b->where) && a->message == b->message;
}

/* Of two findings that are not leaks, on one line, the analyses may name different kinds. */
static char *line_key(const Finding *finding, Location where) {
    return g_strdup_printf("%p %u %p %d", where.file, where.line, finding->function,
                           g_str_equal(finding->kind, "leak"));
}

void finding_add_affected(Finding *to, const Finding *from) {
    Affected *all =
        g_renew(Affected, (Affected *)to->affected, to->affected_count + from->affected_count);
    for (uint32_t i = 0; i < from->affected_count; i++)
        all[to->affected_count++] = from->affected[i];
    to->affected = all;
}

void finding_settle_affected(Finding *finding) {
    Affected *all = (Affected *)finding->affected;
    if (!finding->affected_count)
        return;
    qsort(all, finding->affected_count, sizeof *all, compare_affected);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < finding->affected_count; i++)
        if (compare_affected(&all[i], &all[kept - 1]))
            all[kept++] = all[i];
    finding->affected_count = kept;
}

typedef struct {
    GArray *findings;
    GHashTable *proved_lines; /* a set of line_key */
    GHashTable *turns; /* line, kind and headline -> index among the findings that are kept */
} Repeats;

/* One line can hold several faults of a kind (a `return` that loses two objects), and the headline
 * tells them apart. Two analyses word one fault differently, so there the proof wins. */
static bool repeats_finding(const Finding *finding, void *data) {
    Repeats *seen = data;
    g_autofree char *line = line_key(finding, finding->where);
    if (finding->rank == RANK_PROVED) {
        for (uint32_t step = finding_fault_step(finding); step < finding_step_count(finding);
             step++)
            g_hash_table_add(seen->proved_lines,
                             line_key(finding, finding_step(finding, step).where));
    } else if (g_hash_table_contains(seen->proved_lines, line)) {
        return true;
    }
    /* Two exits of a leak stay two where they share a line, or one would hide the other. */
    bool is_exit = finding->remedy.kind == REMEDY_RELEASE_AT_EXIT;
    g_autofree char *key = g_strdup_printf("%s %p %p %u %u %u", line, finding->kind,
                                           finding->message, is_exit ? finding->where.column : 0,
                                           finding->jump.line, finding->jump.column);
    void *turn;
    if (g_hash_table_lookup_extended(seen->turns, key, NULL, &turn)) {
        finding_add_affected(&g_array_index(seen->findings, Finding, GPOINTER_TO_UINT(turn)),
                             finding);
        return true;
    }
    guint kept = g_hash_table_size(seen->turns);
    g_hash_table_insert(seen->turns, g_steal_pointer(&key), GUINT_TO_POINTER(kept));
    return false;
}

static bool line_has(const Report *report, Location where, const char *name) {
    Text line = sources_line(report->sources, where.file, where.line);
    return line.start && has_whole_word(line.start, line.length, name);
}

static void drop_needless_declarations(const Report *report, Finding *finding) {
    Note *notes = (Note *)finding->notes;
    for (uint32_t i = finding->declaration_count; i--;) {
        g_auto(GStrv) names = quoted_names(notes[i].message);
        bool is_needed =
            line_has(report, notes[i].where, *names) && !line_has(report, finding->where, *names);
        for (uint32_t j = i + 1; is_needed && j < finding->note_count; j++)
            is_needed = !line_has(report, notes[j].where, *names);
        if (!is_needed)
            memmove(&notes[i], &notes[i + 1], (--finding->note_count - i) * sizeof *notes);
    }
    finding->declaration_count = 0;
}

void report_settle(Report *report) {
    for (size_t i = 0; i < report->findings->len; i++)
        drop_needless_declarations(report, report_row(report, i));
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) turns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_array_sort(report->findings, compare_findings);
    report_drop_findings(report, repeats_finding, &(Repeats){report->findings, lines, turns});
    for (size_t i = 0; i < report->findings->len; i++)
        finding_settle_affected(report_row(report, i));
    g_array_sort(report->skipped, compare_skipped);
    drop_rows(report->skipped, repeats_skipped, NULL);
    g_array_sort(report->errors, compare_complaints);
    drop_rows(report->errors, repeats_complaint, NULL);
    g_array_sort(report->warnings, compare_complaints);
    drop_rows(report->warnings, repeats_complaint, NULL);
}

typedef struct {
    FindingTest *is_dropped;
    ErrorTest *is_dropped_error;
    FileTest *is_kept;
    bool counts_affected;
    size_t file_offset; /* where a row has its file */
    void *context;
} Filter;

static bool fails_finding_test(const void *row, const void *last_kept G_GNUC_UNUSED, void *data) {
    const Filter *filter = data;
    return filter->is_dropped(row, filter->context);
}

static bool fails_error_test(const void *row, const void *last_kept G_GNUC_UNUSED, void *data) {
    const Filter *filter = data;
    return filter->is_dropped_error(row, filter->context);
}

static bool fails_file_test(const void *row, const void *last_kept G_GNUC_UNUSED, void *data) {
    const Filter *filter = data;
    return !filter->is_kept(G_STRUCT_MEMBER(const char *, row, filter->file_offset),
                            filter->context);
}

size_t report_drop_findings(Report *report, FindingTest *is_dropped, void *context) {
    Filter filter = {.is_dropped = is_dropped, .context = context};
    return drop_rows(report->findings, fails_finding_test, &filter);
}

size_t report_drop_errors(Report *report, ErrorTest *is_dropped, void *context) {
    Filter filter = {.is_dropped_error = is_dropped, .context = context};
    return drop_rows(report->errors, fails_error_test, &filter);
}

static bool is_elsewhere(const Finding *finding, void *data) {
    const Filter *filter = data;
    for (uint32_t i = 0; filter->counts_affected && i < finding->affected_count; i++)
        if (filter->is_kept(finding->affected[i].where.file, filter->context))
            return false;
    return !filter->is_kept(finding->where.file, filter->context);
}

void report_keep_files(Report *report, FileTest *is_kept, void *context, bool counts_affected) {
    Filter filter = {.is_kept = is_kept, .context = context, .counts_affected = counts_affected};
    report_drop_findings(report, is_elsewhere, &filter);
    filter.file_offset = offsetof(Skipped, file);
    drop_rows(report->skipped, fails_file_test, &filter);
    filter.file_offset = offsetof(Complaint, where.file);
    drop_rows(report->warnings, fails_file_test, &filter);
}

void report_set_baseline(Report *report, const char *path, const char *text) {
    report->baseline_text = intern(report, text);
    report->baseline = intern(report, path);
}

bool report_has_failed(const Report *report) {
    for (size_t i = 0; i < report->skipped->len; i++)
        if (!g_array_index(report->skipped, Skipped, i).is_old)
            return true;
    return report->errors->len > 0;
}

Note finding_step(const Finding *finding, uint32_t step) {
    uint32_t fault = finding_fault_step(finding);
    if (step == fault)
        return (Note){finding->where, *finding->label ? finding->label : finding->message, 0};
    return finding->notes[step < fault ? step : step - 1];
}

const char *rank_name(Rank rank) {
    static const char *const names[] = {
        [RANK_PROVED] = "proved",
        [RANK_CORRUPTS] = "corrupts",
        [RANK_LEAKS] = "leaks",
        [RANK_LIKELY] = "likely",
        [RANK_NEEDS_NO_MEMORY] = "after-failed-allocation",
    };
    return names[rank];
}

const char *tier_name(Tier tier) {
    static const char *const names[TIER_COUNT] = {"default", "minor", "doubtful"};
    return names[tier];
}

const char *finding_remark(const Finding *finding) {
    if (finding->tier == TIER_DOUBTFUL)
        return "this could be neither confirmed nor refuted";
    if (finding->rank == RANK_NEEDS_NO_MEMORY)
        return "this happens only after an allocation has failed";
    return finding->tier == TIER_MINOR ? "the process ends straight after this" : NULL;
}
