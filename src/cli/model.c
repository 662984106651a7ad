/* `tenure model`: writes the model of a library's public functions from its source. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/read_files.h"
#include "cli/commands.h"
#include "cli/pipeline.h"

typedef struct {
    const Pipeline *pipeline;
    const char *counted;
    GTree *lines; /* by function */
    size_t unknown_count;
} Writer;

static bool is_public(const Writer *writer, const Entity *function) {
    const Symbol *symbol = function->symbol;
    const Unit *unit = function->module->unit;
    return function->body && !symbol->is_internal && !symbol->is_from_system &&
           strcmp(function->name, "main") != 0 &&
           project_reports_on(writer->pipeline->project, unit_string(unit, symbol->span.file));
}

static void gather(const Program *program, const Inference *inference, void *data) {
    Writer *writer = data;
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *function = program->entities[i];
        if (!is_public(writer, function) || infer_has_shipped_model(inference, function))
            continue;
        char *line = infer_model(inference, function, writer->counted);
        const char *earlier = g_tree_lookup(writer->lines, function->name);
        /* Nothing says which of two different functions of one name a user gets. */
        if (!line || (earlier && strcmp(earlier, line) != 0)) {
            g_free(line);
            line = g_strdup_printf("# %s: not understood", function->name);
        }
        g_tree_insert(writer->lines, g_strdup(function->name), line);
    }
}

static gboolean append_line(G_GNUC_UNUSED void *name, void *line, void *out) {
    g_string_append_printf(out, "%s\n", (const char *)line);
    return FALSE;
}

static gboolean count_unknown(G_GNUC_UNUSED void *name, void *line, void *writer) {
    ((Writer *)writer)->unknown_count += *(const char *)line == '#';
    return FALSE;
}

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

static bool write_text(const char *path, const GString *text, GError **error) {
    if (path)
        return read_files_spare("--output", path, error) &&
               g_file_set_contents(path, text->str, (gssize)text->len, error);
    return (fputs(text->str, stdout) != EOF && !fflush(stdout)) ||
           error_set(error, "cannot write the model");
}

static bool write_model(const Inputs *inputs, const char *path, Report *report, GError **error) {
    g_autoptr(Pipeline) pipeline = pipeline_load(inputs, NULL, report, error);
    if (!pipeline)
        return false;
    g_autofree char *name = path ? g_path_get_basename(path) : g_strdup("library.model");
    name[strlen(name) - strlen(".model")] = '\0';
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *counted = g_strconcat(name, "_object", NULL);
    g_autoptr(GTree) lines = g_tree_new_full(compare_names, NULL, g_free, g_free);
    Writer writer = {pipeline, counted, lines, 0};
    pipeline_analyse(pipeline, report, gather, &writer);
    report_settle(report);
    pipeline_complain(pipeline, report, false);
    if (report_has_failed(report))
        return error_set(error, "no model was written, since it would be of a part of the library");
    if (!g_tree_nnodes(lines))
        return error_set(error, "the files define no function that another could call");
    g_autoptr(GString) text = g_string_new("# Written by `tenure model`.\n");
    g_string_append_printf(text, "library %s\nheaders *\ncounted %s\n\n", *name ? name : "_",
                           counted);
    g_tree_foreach(lines, append_line, text);
    g_tree_foreach(lines, count_unknown, &writer);
    if (!write_text(path, text, error))
        return false;
    fprintf(stderr, "%zu of %d functions modelled\n",
            (size_t)g_tree_nnodes(lines) - writer.unknown_count, g_tree_nnodes(lines));
    return true;
}

int command_model(int argc, char **argv) {
    g_autofree char *path = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "Write the model to NAME.model", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    const CommandSyntax syntax = {
        .summary = "Writes what a library's functions do to ownership, from its source. Programs\n"
                   "that use the library name the file under `models` in their tenure.ini.",
        .options = options,
    };
    g_auto(Inputs) inputs = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_new();
    if (!inputs_parse(&inputs, &syntax, argc, argv, &error))
        return fail_with(error);
    if (path && !g_str_has_suffix(path, ".model")) {
        error_set(&error, "--output takes a name that ends in .model, not %s", path);
        return fail_with(error);
    }
    return write_model(&inputs, path, report, &error) ? EXIT_CLEAN : fail_with(error);
}
