#include "report/packed.h"

#define LOCATION "(ayuuu)"
#define LOCATION_FORMAT "(^&ayuuu)"
#define NOTES "a(" LOCATION "ay)"
#define FINDINGS "a(ayay" LOCATION "ayaymay" NOTES "uu)"
#define SKIPPED "a(ayayayb)"
#define COMPLAINTS "a(" LOCATION "ayay)"

#define PACK_LOCATION(where) (where).file, (where).line, (where).column, (where).length
#define UNPACK_LOCATION(where) &(where).file, &(where).line, &(where).column, &(where).length

static GVariant *pack_findings(const Report *report) {
    GVariantBuilder rows, notes;
    g_variant_builder_init(&rows, G_VARIANT_TYPE(FINDINGS));
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = report_finding_at(report, i);
        g_variant_builder_init(&notes, G_VARIANT_TYPE(NOTES));
        for (const Note *note = finding->notes; note != finding->notes + finding->note_count;
             note++)
            g_variant_builder_add(&notes, "((^ayuuu)^ay)", PACK_LOCATION(note->where),
                                  note->message);
        g_variant_builder_add(&rows, "(^ay^ay(^ayuuu)^ay^aym^ay" NOTES "uu)", finding->kind,
                              finding->function, PACK_LOCATION(finding->where), finding->message,
                              finding->label, finding->help, &notes, finding->rank,
                              finding->later_note_count);
    }
    return g_variant_builder_end(&rows);
}

static GVariant *pack_skipped(const GArray *list) {
    GVariantBuilder rows;
    g_variant_builder_init(&rows, G_VARIANT_TYPE(SKIPPED));
    for (guint i = 0; i < list->len; i++) {
        const Skipped *row = &g_array_index(list, Skipped, i);
        g_variant_builder_add(&rows, "(^ay^ay^ayb)", row->file, row->function, row->reason,
                              row->is_failure);
    }
    return g_variant_builder_end(&rows);
}

static GVariant *pack_complaints(const GArray *list) {
    GVariantBuilder rows;
    g_variant_builder_init(&rows, G_VARIANT_TYPE(COMPLAINTS));
    for (guint i = 0; i < list->len; i++) {
        const Complaint *row = &g_array_index(list, Complaint, i);
        g_variant_builder_add(&rows, "((^ayuuu)^ay^ay)", PACK_LOCATION(row->where), row->source,
                              row->message);
    }
    return g_variant_builder_end(&rows);
}

GBytes *report_pack(const Report *report) {
    g_autoptr(GVariant) all = g_variant_ref_sink(
        g_variant_new("(****t)", pack_findings(report), pack_skipped(report->skipped),
                      pack_complaints(report->errors), pack_complaints(report->warnings),
                      (guint64)report->function_count));
    return g_variant_get_data_as_bytes(all);
}

static void add_findings(Report *report, GVariantIter *rows) {
    g_autoptr(GArray) notes = g_array_new(false, false, sizeof(Note));
    Finding finding = {0};
    GVariantIter *packed_notes;
    while (g_variant_iter_next(rows, "(^&ay^&ay" LOCATION_FORMAT "^&ay^&aym^&ay" NOTES "uu)",
                               &finding.kind, &finding.function, UNPACK_LOCATION(finding.where),
                               &finding.message, &finding.label, &finding.help, &packed_notes,
                               &finding.rank, &finding.later_note_count)) {
        g_array_set_size(notes, 0);
        for (Note note; g_variant_iter_next(packed_notes, "(" LOCATION_FORMAT "^&ay)",
                                            UNPACK_LOCATION(note.where), &note.message);)
            g_array_append_val(notes, note);
        g_variant_iter_free(packed_notes);
        finding.notes = (const Note *)notes->data;
        finding.note_count = notes->len;
        report_finding(report, &finding);
    }
}

static bool next_complaint(GVariantIter *rows, Complaint *row) {
    return g_variant_iter_next(rows, "(" LOCATION_FORMAT "^&ay^&ay)", UNPACK_LOCATION(row->where),
                               &row->source, &row->message);
}

void report_add_packed(Report *report, GBytes *packed) {
    g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new_from_bytes(
        G_VARIANT_TYPE("(" FINDINGS SKIPPED COMPLAINTS COMPLAINTS "t)"), packed, true));
    g_autoptr(GVariantIter) findings = NULL, skipped = NULL, errors = NULL, warnings = NULL;
    guint64 function_count;
    g_variant_get(all, "(a*a*a*a*t)", &findings, &skipped, &errors, &warnings, &function_count);
    report->function_count += function_count;
    add_findings(report, findings);
    gboolean is_failure;
    for (Skipped row; g_variant_iter_next(skipped, "(^&ay^&ay^&ayb)", &row.file, &row.function,
                                          &row.reason, &is_failure);)
        report_skipped(report, row.file, row.function, row.reason, is_failure);
    for (Complaint row; next_complaint(errors, &row);)
        report_error(report, row.source, row.where, row.message);
    for (Complaint row; next_complaint(warnings, &row);)
        report_warning(report, row.where, "%s", row.message);
}
