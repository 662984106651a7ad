/* Everything that one check has to say.
 *
 * A report is filled in any order, then settled. From then on its order depends only on what it
 * holds, so the output is the same for any number of jobs.
 */
#ifndef TENURE_REPORT_REPORT_H
#define TENURE_REPORT_REPORT_H

#include <glib.h>
#include <tenure/annotations.h>

#include "report/coverage.h"
#include "report/finding.h"
#include "report/sources.h"

typedef struct {
    const char *file, *function, *reason;
    bool is_annotated;
    bool is_old; /* the baseline or the earlier revision has it too, so it fails no check */
} Skipped;

/* Source that could not be read or parsed, or a remark on the user's settings. */
typedef struct {
    Location where;     /* line 0: the whole file */
    const char *source; /* the file that was being compiled */
    const char *message;
} Complaint;

struct Report {
    GArray *findings; /* Finding */
    GArray *skipped;  /* Skipped */
    GArray *errors;   /* Complaint; any of them fails the run */
    GArray *warnings; /* Complaint */
    size_t file_count, function_count;
    size_t unbuilt_file_count, cxx_file_count; /* not read: C that the database lacks, and C++ */
    size_t suppressed_count;                   /* findings that a comment answers */
    size_t old_count; /* findings that the baseline or the earlier revision has too */
    size_t old_error_count;
    size_t unlisted_counts[TIER_COUNT];   /* findings of the tiers that were not asked for */
    const char *baseline, *baseline_text; /* the file that was applied, or NULL */
    Coverage coverage;
    Sources *sources;
    GStringChunk *strings;
    GMutex lock;
};

Report *tn_own report_new(void);
void report_free(Report *tn_own report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

void report_error(Report *report, const char *source, Location where, const char *message);
void report_warning(Report *report, Location where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sorts, and leaves one finding for one fault. */
void report_settle(Report *report);

typedef bool FindingTest(const Finding *finding, void *context);
typedef bool ErrorTest(const Complaint *error, void *context);
typedef bool FileTest(const char *file, void *context);

/* Asks about the findings in order, and returns how many were dropped. */
size_t report_drop_findings(Report *report, FindingTest *is_dropped, void *context);
size_t report_drop_errors(Report *report, ErrorTest *is_dropped, void *context);

/* Forgets findings, skipped functions and warnings outside the files that the user asked about.
 * Errors stay: a file that was not parsed may hide a fault in any other. With `counts_affected`, so
 * does a finding that affects one of the files. */
void report_keep_files(Report *report, FileTest *is_kept, void *context, bool counts_affected);

/* `path` is absolute. */
void report_set_baseline(Report *report, const char *path, const char *text);

bool report_has_failed(const Report *report);

static inline const Finding *report_finding_at(const Report *report, size_t index) {
    return &g_array_index(report->findings, Finding, index);
}

static inline Finding *report_row(Report *report, size_t index) {
    return &g_array_index(report->findings, Finding, index);
}

int location_compare(Location a, Location b);
int jump_compare(const Finding *a, const Finding *b);

/* For the rows of a report, which own their lists. */
void finding_clear(Finding *finding);
void finding_add_affected(Finding *to, const Finding *from);
/* Sorts the affected places, and drops repeats. */
void finding_settle_affected(Finding *finding);

/* A listed finding is its own first exit. Further jumps to an exit are not counted. */
static inline uint32_t finding_exit_count(const Finding *finding) {
    return finding->other_exit_count - finding->jump_count + 1;
}

static inline const Finding *finding_exit_at(const Finding *finding, uint32_t index) {
    return index ? &finding->other_exits[index - 1] : finding;
}

/* Where a reader is shown one of `other_exits`. */
static inline Location finding_other_place(const Finding *finding, uint32_t index) {
    const Finding *other = &finding->other_exits[index];
    return other->jump.file && index + 1 >= finding_exit_count(finding) ? other->jump
                                                                        : other->where;
}

/* The path of a finding is its notes, with the fault itself at its turn among them. */
static inline uint32_t finding_step_count(const Finding *finding) {
    return finding->note_count + 1;
}

static inline uint32_t finding_fault_step(const Finding *finding) {
    return finding->note_count - finding->later_note_count;
}

Note finding_step(const Finding *finding, uint32_t step);

const char *rank_name(Rank rank);
const char *tier_name(Tier tier);

/* What the reader should know about the finding's tier or rank, or NULL. */
const char *finding_remark(const Finding *finding);

#endif
