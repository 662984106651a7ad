#include "report/packed.h"

#define LOCATION "(ayuuu)"
#define LOCATION_FORMAT "(^&ayuuu)"
#define NOTES "a(" LOCATION "ayu)"
#define AFFECTED "a(" LOCATION "ayay)"
#define FINDINGS                                                                                   \
    "a(ayay" LOCATION "ayaymay" NOTES "uuumay(mayuuu)" AFFECTED "umay(mayuuu)(mayuuu)u)"
#define SKIPPED "a(ayayayb)"
#define COMPLAINTS "a(" LOCATION "ayay)"

#define PACK_LOCATION(where) (where).file, (where).line, (where).column, (where).length
#define UNPACK_LOCATION(where) &(where).file, &(where).line, &(where).column, &(where).length

static GVariant *pack_notes(const Finding *finding) {
    GVariantBuilder rows;
    g_variant_builder_init(&rows, G_VARIANT_TYPE(NOTES));
    for (uint32_t i = 0; i < finding->note_count; i++) {
        const Note *row = &finding->notes[i];
        g_variant_builder_add(&rows, "((^ayuuu)^ayu)", PACK_LOCATION(row->where), row->message,
                              row->depth);
    }
    return g_variant_builder_end(&rows);
}

static GVariant *pack_affected(const Finding *finding) {
    GVariantBuilder rows;
    g_variant_builder_init(&rows, G_VARIANT_TYPE(AFFECTED));
    for (uint32_t i = 0; i < finding->affected_count; i++) {
        const Affected *row = &finding->affected[i];
        g_variant_builder_add(&rows, "((^ayuuu)^ay^ay)", PACK_LOCATION(row->where), row->function,
                              row->message);
    }
    return g_variant_builder_end(&rows);
}

static GVariant *pack_findings(const Report *report) {
    GVariantBuilder rows;
    g_variant_builder_init(&rows, G_VARIANT_TYPE(FINDINGS));
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *row = report_finding_at(report, i);
        g_variant_builder_add(
            &rows, "(^ay^ay(^ayuuu)^ay^aym^ay*uuum^ay(m^ayuuu)*um^ay(m^ayuuu)(m^ayuuu)u)",
            row->kind, row->function, PACK_LOCATION(row->where), row->message, row->label,
            row->help, pack_notes(row), row->rank, row->later_note_count, row->tier, row->object,
            PACK_LOCATION(row->origin), pack_affected(row), row->remedy.kind, row->remedy.releaser,
            PACK_LOCATION(row->remedy.example), PACK_LOCATION(row->jump), row->declaration_count);
    }
    return g_variant_builder_end(&rows);
}

static GVariant *pack_skipped(const GArray *list) {
    GVariantBuilder rows;
    g_variant_builder_init(&rows, G_VARIANT_TYPE(SKIPPED));
    for (guint i = 0; i < list->len; i++) {
        const Skipped *row = &g_array_index(list, Skipped, i);
        g_variant_builder_add(&rows, "(^ay^ay^ayb)", row->file, row->function, row->reason,
                              row->is_annotated);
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
        g_variant_new("(****t*)", pack_findings(report), pack_skipped(report->skipped),
                      pack_complaints(report->errors), pack_complaints(report->warnings),
                      (guint64)report->function_count, coverage_pack(&report->coverage)));
    return g_variant_get_data_as_bytes(all);
}

/* Both release `rows`. */
static GArray *unpack_notes(GVariantIter *rows) {
    GArray *list = g_array_new(false, false, sizeof(Note));
    for (Note row; g_variant_iter_next(rows, "(" LOCATION_FORMAT "^&ayu)",
                                       UNPACK_LOCATION(row.where), &row.message, &row.depth);)
        g_array_append_val(list, row);
    g_variant_iter_free(rows);
    return list;
}

static GArray *unpack_affected(GVariantIter *rows) {
    GArray *list = g_array_new(false, false, sizeof(Affected));
    for (Affected row;
         g_variant_iter_next(rows, "(" LOCATION_FORMAT "^&ay^&ay)", UNPACK_LOCATION(row.where),
                             &row.function, &row.message);)
        g_array_append_val(list, row);
    g_variant_iter_free(rows);
    return list;
}

static void add_findings(Report *report, GVariantIter *rows) {
    Finding row = {0};
    GVariantIter *packed_notes, *packed_affected;
    while (g_variant_iter_next(
        rows,
        "(^&ay^&ay" LOCATION_FORMAT "^&ay^&aym^&aya*uuum^&ay(m^&ayuuu)a*um^&ay(m^&ayuuu)"
        "(m^&ayuuu)u)",
        &row.kind, &row.function, UNPACK_LOCATION(row.where), &row.message, &row.label, &row.help,
        &packed_notes, &row.rank, &row.later_note_count, &row.tier, &row.object,
        UNPACK_LOCATION(row.origin), &packed_affected, &row.remedy.kind, &row.remedy.releaser,
        UNPACK_LOCATION(row.remedy.example), UNPACK_LOCATION(row.jump), &row.declaration_count)) {
        g_autoptr(GArray) notes = unpack_notes(packed_notes);
        g_autoptr(GArray) affected = unpack_affected(packed_affected);
        row.notes = (const Note *)notes->data;
        row.note_count = notes->len;
        row.affected = (const Affected *)affected->data;
        row.affected_count = affected->len;
        report_finding(report, &row);
    }
}

static bool next_complaint(GVariantIter *rows, Complaint *row) {
    return g_variant_iter_next(rows, "(" LOCATION_FORMAT "^&ay^&ay)", UNPACK_LOCATION(row->where),
                               &row->source, &row->message);
}

static GVariant *opened(GBytes *packed) {
    return g_variant_ref_sink(g_variant_new_from_bytes(
        G_VARIANT_TYPE("(" FINDINGS SKIPPED COMPLAINTS COMPLAINTS "t" COVERAGE_TYPE ")"), packed,
        true));
}

GBytes *report_move_packed(GBytes *packed, Move move) {
    g_autoptr(GVariant) all = opened(packed);
    g_autoptr(GVariant) moved = move_variant(move, all);
    return moved ? g_variant_get_data_as_bytes(moved) : NULL;
}

void report_add_packed(Report *report, GBytes *packed) {
    g_autoptr(GVariant) all = opened(packed);
    g_autoptr(GVariantIter) findings = NULL, skipped = NULL, errors = NULL, warnings = NULL;
    guint64 function_count;
    g_autoptr(GVariant) coverage = NULL;
    g_variant_get(all, "(a*a*a*a*t*)", &findings, &skipped, &errors, &warnings, &function_count,
                  &coverage);
    coverage_add_packed(&report->coverage, coverage);
    report->function_count += function_count;
    add_findings(report, findings);
    gboolean is_annotated;
    for (Skipped row; g_variant_iter_next(skipped, "(^&ay^&ay^&ayb)", &row.file, &row.function,
                                          &row.reason, &is_annotated);)
        report_skipped(report, row.file, row.function, row.reason, is_annotated);
    for (Complaint row; next_complaint(errors, &row);)
        report_error(report, row.source, row.where, row.message);
    for (Complaint row; next_complaint(warnings, &row);)
        report_warning(report, row.where, "%s", row.message);
}
