/* Each trial is a whole check with other texts, which the cache makes cheap. */
#include "cli/fix.h"

#include "base/overlay.h"

static void draft_in_program(const Program *program, const Inference *inference, void *fixer) {
    fixer_draft(fixer, program, inference);
}

static void copy_text(void *path, void *text, void *overlay) {
    g_hash_table_insert(overlay, g_strdup(path), g_bytes_ref(text));
}

static void run_trials(Fixer *fixer, const GateOptions *options, const Inputs *given) {
    for (;;) {
        g_autoptr(GHashTable) texts = overlay_new();
        if (given->texts)
            g_hash_table_foreach(given->texts, copy_text, texts);
        if (!fixer_next_trial(fixer, texts))
            return;
        Inputs inputs = *given;
        inputs.texts = texts;
        g_autoptr(Report) report = report_new();
        g_autoptr(Pipeline) pipeline = pipeline_load(&inputs, NULL, report, NULL);
        if (pipeline)
            gate_analyse(options, pipeline, report);
        fixer_judge(fixer, pipeline ? report : NULL, pipeline ? pipeline->loaded : NULL);
    }
}

void fix_findings(Fixer *fixer, const GateOptions *options, const Pipeline *pipeline) {
    if (!fixer_has_findings(fixer))
        return;
    g_autoptr(Report) unread = report_new();
    pipeline_analyse(pipeline, unread, draft_in_program, fixer);
    run_trials(fixer, options, pipeline->inputs);
}

Edits *fix_together(Fixer *fixer, const GateOptions *options, const Pipeline *pipeline,
                    Tally *tally, GError **error) {
    fix_findings(fixer, options, pipeline);
    fixer_combine(fixer);
    run_trials(fixer, options, pipeline->inputs);
    return fixer_edits(fixer, tally, error);
}

void fix_summary(const Report *report, Tally tally, bool is_written, GString *out) {
    size_t count = report->findings->len;
    if (!count)
        return;
    g_string_append_printf(out, "%s %zu of %zu finding%s", is_written ? "mended" : "the diff mends",
                           tally.mended, count, count == 1 ? "" : "s");
    if (tally.put_off)
        g_string_append_printf(out, "; %zu more can be mended alone, so run it again afterwards",
                               tally.put_off);
    g_string_append_c(out, '\n');
}
