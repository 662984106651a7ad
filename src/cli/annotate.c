/* `tenure annotate`: writes down what inference is sure of.
 *
 * The annotated project is checked in memory, and each annotation that brings, changes or hides a
 * finding is given up, until none does. So a baseline and the comments that answer findings hold.
 */
#include <stdio.h>

#include "annotate/marks.h"
#include "annotate/proposals.h"
#include "base/error.h"
#include "base/paths.h"
#include "borrow/borrow.h"
#include "cli/commands.h"
#include "cli/pipeline.h"
#include "report/identity.h"

typedef struct {
    const Inputs *inputs;
    const Pipeline *pipeline;
    char *root;
    Proposals *proposals;
    GHashTable *clashes; /* the files where the marks' names mean something else */
    const Report *before;
    GPtrArray *known; /* for each program, what keys_of_check gave before */
    guint program;    /* the next of those */
    Report *report;   /* of the check that is running */
    bool has_withdrawn;
} Annotator;

static bool is_at_hand(const Annotator *annotator, const char *file) {
    return path_below(annotator->root, file) || path_below(annotator->inputs->folder, file);
}

/* Not the headers of other projects, nor the files that the user left out. */
static bool may_edit(const char *file, void *data) {
    const Annotator *annotator = data;
    const Config *config = annotator->inputs->config;
    g_autofree char *resolved = g_hash_table_size(annotator->clashes) ? path_resolve(file) : NULL;
    if (resolved && g_hash_table_contains(annotator->clashes, resolved))
        return false;
    return is_at_hand(annotator, file) && !config_matches(config, config->excluded, file) &&
           project_reports_on(annotator->pipeline->project, file);
}

static bool has_source_to_edit(const Annotator *annotator, GError **error) {
    const LoadedProject *loaded = annotator->pipeline->loaded;
    for (size_t i = 0; i < loaded->unit_count; i++) {
        const char *file = unit_string(loaded->units[i], loaded->units[i]->file);
        if (is_at_hand(annotator, file))
            return true;
    }
    return error_set(error, "only files below the current folder are annotated, and the project "
                            "has none there; run it in the project, or name its folder");
}

/* All that a baseline or a comment knows a finding by. */
static char *key_of(const Report *report, const Finding *finding) {
    g_autofree char *code = identity_code(report, finding->where);
    return g_strdup_printf("%s %d %u %s %s %s %s", finding->kind, finding->tier,
                           finding->where.line, finding->where.file, finding->object ?: "",
                           finding->message, code);
}

/* From the key of each of the program's findings to its row in the report. */
static GHashTable *keys_of_check(const Annotator *annotator, const Program *program,
                                 const Inference *inference) {
    Report *report = annotator->report;
    guint first = report->findings->len;
    infer_report(inference, report);
    borrow_check(program, inference, &(BorrowOptions){0}, report);
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = first; i < report->findings->len; i++)
        g_hash_table_insert(keys, key_of(report, report_finding_at(report, i)),
                            GUINT_TO_POINTER(i));
    return keys;
}

static void gather(const Program *program, const Inference *inference, void *data) {
    Annotator *annotator = data;
    g_ptr_array_add(annotator->known, keys_of_check(annotator, program, inference));
    proposals_gather(annotator->proposals, program, inference);
}

/* Blames for each finding of `report` that is in `keys` and not in `others`. */
static void blame_for_rest(Annotator *annotator, const Program *program, const Report *report,
                           GHashTable *keys, GHashTable *others) {
    GHashTableIter all;
    g_hash_table_iter_init(&all, keys);
    for (void *key, *row; g_hash_table_iter_next(&all, &key, &row);)
        if (!g_hash_table_contains(others, key))
            annotator->has_withdrawn |= proposals_blame(
                annotator->proposals, program, report_finding_at(report, GPOINTER_TO_UINT(row)));
}

static void blame(const Program *program, const Inference *inference, void *data) {
    Annotator *annotator = data;
    g_autoptr(GHashTable) found = keys_of_check(annotator, program, inference);
    if (annotator->program == annotator->known->len)
        return;
    GHashTable *known = annotator->known->pdata[annotator->program++];
    blame_for_rest(annotator, program, annotator->report, found, known);
    blame_for_rest(annotator, program, annotator->before, known, found);
}

static void substitute_source(void *file, void *contents, void *sources) {
    sources_substitute(sources, file, contents);
}

static Edits *edits_of(const Annotator *annotator, bool (*add)(const Patch *, Edits *),
                       GError **error) {
    g_autoptr(GArray) patches = proposals_patches(annotator->proposals);
    g_autoptr(Edits) edits = edits_new();
    for (guint i = 0; i < patches->len; i++) {
        const Patch *patch = &g_array_index(patches, Patch, i);
        if (!add(patch, edits)) {
            error_set(error, "%s has changed since it was read", patch->file);
            return NULL;
        }
    }
    return g_steal_pointer(&edits);
}

static bool try_proposals(Annotator *annotator, GError **error) {
    g_autoptr(Edits) edits = edits_of(annotator, patch_try, error);
    if (!edits)
        return false;
    g_autoptr(GHashTable) absent = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) contents = edits_texts(edits);
    g_autoptr(Report) report = annotator->report = report_new();
    g_hash_table_foreach(contents, substitute_source, report->sources);
    Revision annotated = {.contents = contents, .absent = absent};
    g_autoptr(Pipeline) pipeline = pipeline_load(annotator->inputs, &annotated, report, error);
    if (!pipeline)
        return false;
    annotator->has_withdrawn = false;
    annotator->program = 0;
    for (guint i = 0; i < report->errors->len; i++) {
        Location where = g_array_index(report->errors, Complaint, i).where;
        annotator->has_withdrawn |=
            proposals_withdraw_line(annotator->proposals, where.file, where.line);
    }
    pipeline_analyse(pipeline, report, blame, annotator);
    return true;
}

static bool deliver(const Annotator *annotator, bool writes, GError **error) {
    g_autoptr(Edits) edits = edits_of(annotator, patch_apply, error);
    if (!edits || !(writes ? edits_write(edits, annotator->pipeline->project, error)
                           : edits_print(edits, error)))
        return false;
    fprintf(stderr,
            "annotations: %zu; files: %u; left out, as they cannot be placed or proved: %zu\n",
            proposals_count(annotator->proposals, false), edits_file_count(edits),
            proposals_count(annotator->proposals, true));
    return true;
}

static int annotate(const Inputs *inputs, bool writes, bool keeps_all) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_new();
    g_autoptr(Pipeline) pipeline = pipeline_load(inputs, NULL, report, &error);
    if (!pipeline)
        return fail_with(error);
    if (report->errors->len) {
        report_settle(report);
        pipeline_complain(pipeline, report, false);
        fputs("tenure: nothing is annotated, since part of the project could not be read\n",
              stderr);
        return EXIT_TROUBLE;
    }
    g_autofree char *root = g_get_current_dir();
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autoptr(GString) reasons = g_string_new(NULL);
    g_autoptr(GHashTable) clashes = marks_clashes(pipeline->project, reasons);
    fputs(reasons->str, stderr);
    Annotator annotator = {.inputs = inputs,
                           .pipeline = pipeline,
                           .root = root,
                           .clashes = clashes,
                           .before = report,
                           .known = known,
                           .report = report,
                           .has_withdrawn = !keeps_all};
    if (!inputs->paths[0] && !has_source_to_edit(&annotator, &error))
        return fail_with(error);
    g_autoptr(Proposals) proposals = annotator.proposals = proposals_new(may_edit, &annotator);
    pipeline_analyse(pipeline, report, gather, &annotator);
    while (annotator.has_withdrawn && proposals_count(proposals, false))
        if (!try_proposals(&annotator, &error))
            return fail_with(error);
    return deliver(&annotator, writes, &error) ? EXIT_CLEAN : fail_with(error);
}

int command_annotate(int argc, char **argv) {
    gboolean writes = FALSE, keeps_all = FALSE;
    const GOptionEntry options[] = {
        {"write", 0, 0, G_OPTION_ARG_NONE, &writes, "Change the files, instead of printing a patch",
         NULL},
        {"all", 0, 0, G_OPTION_ARG_NONE, &keeps_all, "Keep the annotations that bring findings too",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    const CommandSyntax syntax = {
        .summary = "Prints a patch that puts what inference is sure of on prototypes and fields.",
        .options = options,
    };
    g_auto(Inputs) inputs = {0};
    g_autoptr(GError) error = NULL;
    if (!inputs_parse(&inputs, &syntax, argc, argv, &error))
        return fail_with(error);
    return annotate(&inputs, writes, keeps_all);
}
