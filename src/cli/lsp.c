/* `tenure lsp`: the findings of `tenure check` in an editor, as the user types.
 *
 * Each answer reads the arguments and the settings anew, so a changed tenure.ini, baseline or
 * database counts from the next check on.
 */
#include "cli/commands.h"
#include "cli/fix.h"
#include "cli/why.h"
#include "lsp/diagnostics.h"
#include "lsp/hover.h"
#include "lsp/server.h"

enum { FEWEST_FILES_TO_FOCUS = 20 };

/* What one answer works on. It lives as long as its task, which ends with the answer. */
typedef struct {
    char **argv;
    Inputs inputs;
    GateOptions gate;
    Workspace *workspace;
    Report *report;
    Pipeline *pipeline;
} Session;

static bool parse_arguments(Session *session, GError **error) {
    gboolean is_stdio = false;
    const GOptionEntry options[] = {
        {"minor", 0, 0, G_OPTION_ARG_NONE, &session->gate.lists_minor,
         "Also show the minor findings", NULL},
        {"doubtful", 0, 0, G_OPTION_ARG_NONE, &session->gate.lists_doubtful,
         "Also show the doubtful findings", NULL},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &session->gate.is_strict,
         "Also reject each use of a pointer that cannot be proved", NULL},
        {"stdio", 0, 0, G_OPTION_ARG_NONE, &is_stdio, "No effect; some clients pass it", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const CommandSyntax syntax = {
        .summary = "Speaks the Language Server Protocol on standard input and output: findings as\n"
                   "you type, their patches as code actions, and contracts on hover.",
        .options = options,
    };
    return inputs_parse(&session->inputs, &syntax, (int)g_strv_length(session->argv), session->argv,
                        error);
}

/* Without a database, the open sources are the program. */
static bool name_open_sources(Session *session) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, session->workspace->documents);
    for (const char *path; g_hash_table_iter_next(&each, (void **)&path, NULL);)
        if (g_str_has_suffix(path, ".c") && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(paths, path);
    g_strfreev(session->inputs.paths);
    session->inputs.paths = g_strv_builder_end(paths);
    return *session->inputs.paths;
}

static bool load(Session *session, GError **error) {
    session->inputs.texts = workspace_texts(session->workspace);
    session->report = report_new();
    session->pipeline = pipeline_load(&session->inputs, NULL, session->report, error);
    if (session->pipeline || session->inputs.database ||
        !g_error_matches(*error, PROJECT_ERROR, PROJECT_ERROR_NO_INPUT))
        return session->pipeline;
    g_clear_error(error);
    return name_open_sources(session) && load(session, error);
}

static bool hold_if_edited(Document *document) {
    bool is_edited = document_is_edited(document);
    if (is_edited)
        document_hold(document);
    return is_edited;
}

/* Where edits have brought new errors: the documents that have one, or else all that were edited.
 */
static bool hold_broken(Workspace *workspace, const LoadedProject *loaded) {
    if (loaded->problem_count <= workspace->error_count)
        return false;
    bool has_held = false;
    for (size_t i = 0; i < loaded->problem_count; i++) {
        const Problem *problem = &loaded->problems[i];
        Document *document = workspace_find_file(workspace, problem->file ?: problem->source);
        has_held |= hold_if_edited(document);
    }
    if (has_held)
        return true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, workspace->documents);
    for (Document *document; g_hash_table_iter_next(&each, NULL, (void **)&document);)
        has_held |= hold_if_edited(document);
    return has_held;
}

static bool list_findings(Session *session, GError **error) {
    if (!gate_filter(&session->gate, session->pipeline, NULL, session->report, error))
        return false;
    gate_list(&session->gate, session->inputs.config, session->report);
    return true;
}

static json_t *check(Session *session, const Query *query, GError **error) {
    Workspace *workspace = session->workspace;
    if (hold_broken(workspace, session->pipeline->loaded) && !load(session, error))
        return NULL;
    workspace->error_count = session->pipeline->loaded->problem_count;
    if (session->pipeline->loaded->unit_count >= FEWEST_FILES_TO_FOCUS)
        session->inputs.focus =
            files_in_focus(workspace, query->published, session->pipeline->loaded);
    workspace->is_partial = session->inputs.focus;
    gate_analyse(&session->gate, session->pipeline, session->report);
    if (!list_findings(session, error))
        return NULL;
    json_t *all = diagnostics_of(workspace, session->report, session->pipeline->loaded);
    GHashTableIter each;
    g_hash_table_iter_init(&each, workspace->documents);
    for (const Document *document; g_hash_table_iter_next(&each, NULL, (void **)&document);)
        if (document_is_held(document) && document_is_saved(document))
            diagnostics_add_remark(all, workspace, session->report->sources,
                                   (Location){.file = document->path},
                                   "not checked: this does not parse, and the findings are those "
                                   "of the last text that did");
    return all;
}

static json_t *code_actions(Session *session, const Query *query, GError **error) {
    const json_t *range = json_object_get(query->parameters, "range");
    gate_analyse(&session->gate, session->pipeline, session->report);
    g_autoptr(Fixer) fixer = fixer_new(session->report);
    if (!list_findings(session, error))
        return NULL;
    keep_findings_in(session->report, query->workspace, query->document, range);
    fix_findings(fixer, &session->gate, session->pipeline);
    return code_actions_of(query->workspace, session->report, query->document, range);
}

typedef struct {
    const Session *session;
    Location name;
    json_t *answer;
} Hovering;

static void hover_in_program(const Program *program, const Inference *inference, void *data) {
    Hovering *hovering = data;
    const Session *session = hovering->session;
    FileNames names = why_file_names(session->report);
    if (!hovering->answer)
        hovering->answer = hover_in(session->workspace, session->report->sources, hovering->name,
                                    program, inference, &names);
}

static json_t *hover(const Session *session, const Query *query) {
    Sources *sources = session->report->sources;
    Location where = workspace_location(query->workspace, sources, query->document->path,
                                        json_object_get(query->parameters, "position"));
    Hovering hovering = {session, name_around(sources, where), NULL};
    if (hovering.name.length)
        pipeline_analyse(session->pipeline, session->report, hover_in_program, &hovering);
    return hovering.answer;
}

static json_t *answer(const Query *query, void *argv, GError **error) {
    static Session session;
    session = (Session){argv, .workspace = query->workspace};
    if (!parse_arguments(&session, error) || !load(&session, error))
        return query->kind == QUERY_CHECK && !*error ? json_object() : NULL;
    return query->kind == QUERY_CHECK   ? check(&session, query, error)
           : query->kind == QUERY_HOVER ? hover(&session, query)
                                        : code_actions(&session, query, error);
}

int command_lsp(int argc G_GNUC_UNUSED, char **argv) {
    g_autoptr(GError) error = NULL;
    Session first = {.argv = argv};
    /* A fault in the settings is for the editor to show, and for the user to mend meanwhile. */
    bool is_usable = parse_arguments(&first, &error) || first.inputs.paths;
    bool follows_root = is_usable && !first.inputs.database && !*first.inputs.paths;
    inputs_clear(&first.inputs);
    if (!is_usable)
        return fail_with(error);
    g_clear_error(&error);
    if (server_run(answer, argv, follows_root, &error))
        return EXIT_CLEAN;
    return error ? fail_with(error) : EXIT_FINDINGS;
}
