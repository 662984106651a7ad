/* What is said in one line each: findings for an editor, errors, skipped functions, the total. */
#include "report/display.h"
#include "report/formats.h"
#include "report/palette.h"

static void append_place(const Report *report, Location where, GString *out) {
    display_append_string(out, sources_name(report->sources, where.file));
    if (where.line)
        g_string_append_printf(out, ":%u:%u", where.line, MAX(where.column, 1));
    g_string_append(out, ": ");
}

static void append_count(GString *out, const char *before, size_t count, const char *noun) {
    g_string_append_printf(out, "%s%zu %s%s", before, count, noun, count == 1 ? "" : "s");
}

char *format_affected(const Report *report, const Finding *finding) {
    enum { MOST_NAMED = 3 };
    if (!finding->affected_count)
        return NULL;
    GString *out = g_string_new("this affects ");
    for (uint32_t i = 0; i < MIN(finding->affected_count, MOST_NAMED); i++) {
        const Affected *place = &finding->affected[i];
        g_string_append_printf(out, "%s`%s` at %s:%u", i ? ", " : "", place->function,
                               sources_name(report->sources, place->where.file), place->where.line);
    }
    if (finding->affected_count > MOST_NAMED)
        append_count(out, " and ", finding->affected_count - MOST_NAMED, "more place");
    return g_string_free(out, FALSE);
}

void format_lines(const Report *report, GString *out) {
    for (size_t i = 0; i < report->findings->len; i++) {
        const Finding *finding = report_finding_at(report, i);
        append_place(report, finding->where, out);
        g_string_append(out, "error: ");
        display_append_string(out, finding->message);
        if (finding_remark(finding))
            g_string_append_printf(out, " (%s)", finding_remark(finding));
        for (uint32_t j = 0; j < finding->other_exit_count; j++)
            g_string_append_printf(out, "%s%u%s", j ? ", " : " (also at line ",
                                   finding_other_place(finding, j).line,
                                   j + 1 == finding->other_exit_count ? ")" : "");
        if (finding->affected_count) {
            append_count(out, " (affects ", finding->affected_count, "other place");
            g_string_append_c(out, ')');
        }
        g_string_append_printf(out, " [%s]\n", finding->kind);
    }
}

static void append_complaints(const Report *report, const GArray *list, const char *severity,
                              GString *out) {
    for (size_t i = 0; i < list->len; i++) {
        const Complaint *complaint = &g_array_index(list, Complaint, i);
        append_place(report, complaint->where, out);
        g_string_append(out, severity);
        display_append_string(out, complaint->message);
        if (complaint->source != complaint->where.file) {
            g_string_append(out, " (while parsing ");
            display_append_string(out, sources_name(report->sources, complaint->source));
            g_string_append_c(out, ')');
        }
        g_string_append_c(out, '\n');
    }
}

void format_complaints(const Report *report, bool use_colour, GString *out) {
    Palette palette = palette_for(use_colour);
    g_autofree char *error = g_strconcat(palette.error, "error", palette.plain, ": ", NULL);
    g_autofree char *warning = g_strconcat(palette.warning, "warning", palette.plain, ": ", NULL);
    append_complaints(report, report->errors, error, out);
    append_complaints(report, report->warnings, warning, out);
}

void format_skipped(const Report *report, GString *out) {
    for (size_t i = 0; i < report->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(report->skipped, Skipped, i);
        append_place(report, (Location){.file = skipped->file}, out);
        g_string_append(out, "skipped `");
        display_append_string(out, skipped->function);
        g_string_append(out, "`: ");
        display_append_string(out, skipped->reason);
        if (skipped->is_old)
            g_string_append(out, " (as before)");
        g_string_append_c(out, '\n');
    }
}

void format_summary(const Report *report, GString *out) {
    append_count(out, "", report->findings->len, report->old_count ? "new finding" : "finding");
    append_count(out, " in ", report->file_count, "file");
    append_count(out, "; ", report->function_count, "function");
    g_string_append_printf(out, " analysed, %u skipped", report->skipped->len);
    if (report->function_count)
        coverage_summarise(&report->coverage, out);
    for (Tier tier = TIER_MINOR; tier <= TIER_DOUBTFUL; tier++)
        if (report->unlisted_counts[tier])
            g_string_append_printf(out, "; %zu more with --%s", report->unlisted_counts[tier],
                                   tier_name(tier));
    if (report->unbuilt_file_count) {
        append_count(out, "; ", report->unbuilt_file_count, "file");
        g_string_append(out, " not in the database");
    }
    if (report->cxx_file_count) {
        append_count(out, "; ", report->cxx_file_count, "C++ file");
        g_string_append(out, " not checked");
    }
    if (report->old_count)
        append_count(out, "; ", report->old_count, "old finding");
    if (report->suppressed_count)
        g_string_append_printf(out, "; %zu suppressed", report->suppressed_count);
    if (report->old_error_count)
        append_count(out, "; ", report->old_error_count, "old error");
    if (report->errors->len)
        append_count(out, "; ", report->errors->len, "error");
    if (report_has_failed(report))
        g_string_append(out, report->errors->len ? ", so the check is incomplete"
                                                 : "; the check is incomplete");
}
