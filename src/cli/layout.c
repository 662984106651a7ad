/* `tenure layout`: sends each input to its reader, and the types to a view. */
#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "layout/engine/order.h"
#include "layout/fix/fix.h"
#include "layout/memory/memory.h"
#include "layout/readers/readers.h"
#include "layout/views/rows.h"
#include "layout/views/views.h"

enum { DEFAULT_TOP = 10, DEFAULT_CACHE_LINE = 64, FEW_TYPES = 100, DEFAULT_STACK = 8 << 20 };

typedef struct {
    char **inputs, **patterns;
    char *format, *repr, *target, *function, *database;
    char **flags; /* for the compiler: the rest of the command line, not owned */
    gint64 stack_size;
    int top, cache_line;
    gboolean all, diff, memory, fix, write, private_headers;
} Options;

static void options_clear(Options *options) {
    g_strfreev(options->inputs);
    g_strfreev(options->patterns);
    g_free(options->format);
    g_free(options->repr);
    g_free(options->target);
    g_free(options->function);
    g_free(options->database);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const struct {
    const char *name;
    void (*show)(const View *view, FILE *out);
} formats[] = {{"text", view_text}, {"json", view_json}, {"svg", view_svg}, {"html", view_html}};

static size_t format_index(const Options *options) {
    size_t index = 0;
    while (options->format && index < G_N_ELEMENTS(formats) &&
           strcmp(formats[index].name, options->format) != 0)
        index++;
    return index;
}

static bool wants_json(const Options *options) {
    return formats[format_index(options)].show == view_json;
}

/* Names carry no keyword, but people type one. */
static void drop_keywords(char **patterns) {
    for (; patterns && *patterns; patterns++) {
        char *space = strchr(g_strstrip(*patterns), ' ');
        if (g_str_has_prefix(*patterns, "struct ") || g_str_has_prefix(*patterns, "union ") ||
            g_str_has_prefix(*patterns, "class ") || g_str_has_prefix(*patterns, "enum "))
            memmove(*patterns, space + 1, strlen(space));
    }
}

static bool check_options(const Options *options, GError **error) {
    guint inputs = options->inputs ? g_strv_length(options->inputs) : 0;
    if (format_index(options) == G_N_ELEMENTS(formats))
        return error_set(error, "there is no format `%s`; use text, json, svg or html",
                         options->format);
    if (options->top < 1)
        return error_set(error, "--top needs a number above 0");
    if (options->cache_line < 16 || options->cache_line > 256 ||
        !is_power_of_two(options->cache_line))
        return error_set(error, "--cache-line needs a power of two from 16 to 256");
    if (options->diff + options->memory + options->fix > 1)
        return error_set(error, "give only one of --diff, --memory and --fix");
    if ((options->write || options->private_headers) && !options->fix)
        return error_set(error, "--write and --private-headers go with --fix");
    if (options->fix && (options->format || options->repr))
        return error_set(error, "--fix takes neither --format nor --repr");
    if (options->stack_size < 1)
        return error_set(error, "--stack needs a number of bytes above 0");
    if ((options->diff || options->memory) && format_index(options) > 1)
        return error_set(error, "--diff and --memory write text or json");
    if (options->diff && (inputs != 2 || options->database))
        return error_set(error, "--diff needs two inputs, the old and the new");
    return inputs || options->database ||
           error_set(error, "name a binary, C source or a .rs file; see `tenure layout --help`");
}

static bool parse_options(int argc, char **argv, Options *options, GError **error) {
    const GOptionEntry entries[] = {
        {"type", 't', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->patterns,
         "Show this type; may be repeated, and * stands for any text", "NAME"},
        {"all", 'a', 0, G_OPTION_ARG_NONE, &options->all, "Show everything, not only the top",
         NULL},
        {"top", 0, 0, G_OPTION_ARG_INT, &options->top, "Show the N that waste most (10)", "N"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &options->format, "text, json, svg or html",
         "FORMAT"},
        {"repr", 0, 0, G_OPTION_ARG_STRING, &options->repr,
         "Lay the types out anew: C, Rust, packed(N), align(N), transparent, u8...", "LIST"},
        {"target", 0, 0, G_OPTION_ARG_STRING, &options->target, "Read source for this machine",
         "TRIPLE"},
        {"cache-line", 0, 0, G_OPTION_ARG_INT, &options->cache_line,
         "The size of a cache line (64)", "BYTES"},
        {"database", 'p', 0, G_OPTION_ARG_FILENAME, &options->database,
         "Read the sources of this compilation database", "PATH"},
        {"fix", 0, 0, G_OPTION_ARG_NONE, &options->fix,
         "Show a diff that reorders the fields of C structs", NULL},
        {"write", 0, 0, G_OPTION_ARG_NONE, &options->write, "With --fix: change the files", NULL},
        {"private-headers", 0, 0, G_OPTION_ARG_NONE, &options->private_headers,
         "With --fix: take no header for an installed one", NULL},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &options->diff,
         "Compare two inputs, and exit with 1 if a layout changed", NULL},
        {"memory", 0, 0, G_OPTION_ARG_NONE, &options->memory, "Show static data and stack use",
         NULL},
        {"function", 0, 0, G_OPTION_ARG_FILENAME, &options->function,
         "With --memory: show where this function's locals live", "NAME"},
        {"stack", 0, 0, G_OPTION_ARG_INT64, &options->stack_size,
         "With --memory: the size of the stack (8388608)", "BYTES"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->inputs, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_set_prgname("tenure layout");
    g_autoptr(GOptionContext) context = g_option_context_new("INPUT... [-- COMPILER FLAGS]");
    g_option_context_set_summary(
        context, "Shows where the bytes of each type go, and how to get the padding back.\n"
                 "An input is a binary with debug information, C source or a folder of it,\n"
                 "a compilation database, a .rs file, or saved JSON.");
    g_option_context_add_main_entries(context, entries, NULL);
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    options->flags = argv + own + (own < argc);
    g_autofree char **words = g_memdup2(argv, (argc + 1) * sizeof *argv);
    if (!g_option_context_parse(context, &own, &words, error))
        return false;
    options->memory |= options->function != NULL;
    drop_keywords(options->patterns);
    return check_options(options, error);
}

/* The inputs of one side of the command, sorted by who reads them. */
typedef struct {
    Project *project; /* all the C; NULL when there is none */
    GPtrArray *c_paths, *others;
} Sorted;

static void sorted_clear(Sorted *sorted) {
    g_clear_pointer(&sorted->project, project_free);
    g_ptr_array_unref(sorted->c_paths);
    g_ptr_array_unref(sorted->others);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sorted, sorted_clear)

static Sorted sort_inputs(char **inputs, const Options *options, GError **error) {
    Sorted sorted = {NULL, g_ptr_array_new_null_terminated(1, NULL, true), g_ptr_array_new()};
    const char *database = options->database;
    for (; inputs && *inputs; inputs++) {
        if (!database && g_str_has_suffix(*inputs, "compile_commands.json"))
            database = *inputs;
        else
            g_ptr_array_add(is_c_input(*inputs) ? sorted.c_paths : sorted.others, *inputs);
    }
    if (!database && !sorted.c_paths->len)
        return sorted;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)options->flags);
    if (options->target)
        g_strv_builder_add_many(builder, "--target", options->target, NULL);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    sorted.project =
        project_open(&(ProjectInputs){.database = database,
                                      .paths = (const char *const *)sorted.c_paths->pdata,
                                      .flags = (const char *const *)flags,
                                      .keeps_code_flags = options->memory},
                     error);
    return sorted;
}

static bool read_saved(Catalog *catalog, const char *path, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    json_error_t problem;
    json_auto_t *document = json_loads(text, 0, &problem);
    return document ? read_json(catalog, document, path, error)
                    : error_set(error, "%s:%d: %s", path, problem.line, problem.text);
}

static bool read_input(Catalog *catalog, const char *path, const Options *options, GError **error) {
    Target target;
    if (g_str_has_suffix(path, ".rs"))
        return target_from_triple(options->target, &target, error) &&
               read_rust(catalog, path, &target, error);
    if (options->target)
        return error_set(error, "--target is for source; %s has its layouts already", path);
    if (g_str_has_suffix(path, ".json"))
        return read_saved(catalog, path, error);
    return read_binary(catalog, path, error);
}

static bool apply_repr(Catalog *catalog, const Options *options, GError **error) {
    Target target;
    Repr repr = {0};
    if (!target_from_triple(options->target, &target, NULL)) {
        fprintf(stderr,
                "tenure: --repr does not know the integers of %s, and takes this machine's\n",
                options->target);
        target_from_triple(NULL, &target, NULL);
    }
    if (!repr_parse(options->repr, &target, &repr, error))
        return false;
    catalog_apply_repr(catalog, &repr, &target);
    return true;
}

/* Tells what was left out, and returns whether any of it should have been there. */
static bool report_skipped(const Catalog *catalog) {
    bool any_fault = false;
    for (guint i = 0; i < catalog->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(catalog->skipped, Skipped, i);
        if (skipped->is_fault || skipped->is_input || !catalog->types->len || catalog->patterns)
            fprintf(stderr, "tenure: skipped %s: %s\n", skipped->name, skipped->reason);
        any_fault |= skipped->is_fault;
    }
    return any_fault;
}

static bool has_match(const Catalog *catalog, const char *pattern) {
    for (guint i = 0; i < catalog->types->len; i++)
        if (name_matches(pattern, ((const Layout *)catalog->types->pdata[i])->name))
            return true;
    return false;
}

static int load(Catalog *catalog, char **inputs, const Options *options, GError **error) {
    g_auto(Sorted) sorted = sort_inputs(inputs, options, error);
    if (*error || (sorted.project && !read_c_sources(catalog, sorted.project, error)))
        return EXIT_TROUBLE;
    for (guint i = 0; i < sorted.others->len; i++)
        if (!read_input(catalog, sorted.others->pdata[i], options, error))
            return EXIT_TROUBLE;
    if (options->repr && !apply_repr(catalog, options, error))
        return EXIT_TROUBLE;
    bool is_partial = report_skipped(catalog);
    for (char **pattern = options->patterns; pattern && *pattern && !options->diff; pattern++) {
        if (!has_match(catalog, *pattern)) {
            fprintf(stderr, "tenure: no layout of a type `%s` was found; --all lists the types\n",
                    *pattern);
            is_partial = true;
        }
    }
    if (!catalog->types->len && !is_partial)
        error_set(error, "no type was found in %s", inputs ? *inputs : options->database);
    return is_partial || *error ? EXIT_TROUBLE : EXIT_CLEAN;
}

/* The types that can shrink share one budget, so that a few hard ones do not multiply the wait. */
static uint64_t effort_for(const Catalog *catalog) {
    enum { LEAST_SHARE = 10 * EFFORT_SURVEY };
    guint reducible = 0;
    for (guint i = 0; i < catalog->types->len; i++)
        reducible += type_gain(catalog->types->pdata[i]) > 0;
    return catalog->types->len > FEW_TYPES ? EFFORT_SURVEY
                                           : MAX(EFFORT_THOROUGH / MAX(reducible, 1), LEAST_SHARE);
}

static int show_types(const Options *options, GError **error) {
    g_autoptr(Catalog) catalog = catalog_new(options->patterns);
    catalog->wants_underlying = wants_json(options);
    if (formats[format_index(options)].show == view_html)
        catalog_want_typedefs(catalog);
    int status = load(catalog, options->inputs, options, error);
    guint count = catalog->types->len;
    if (*error || !count)
        return EXIT_TROUBLE;
    View view = {
        .catalog = catalog,
        .shown = options->all || options->patterns ? count : MIN(count, (guint)options->top),
        .line_size = options->cache_line,
    };
    catalog_rank(catalog);
    view.effort = effort_for(catalog);
    formats[format_index(options)].show(&view, stdout);
    return status;
}

static int show_difference(const Options *options, GError **error) {
    g_autoptr(Catalog) old = catalog_new(options->patterns);
    g_autoptr(Catalog) new = catalog_new(options->patterns);
    old->wants_underlying = new->wants_underlying = true;
    if (load(old, (char *[]){options->inputs[0], NULL}, options, error) != EXIT_CLEAN ||
        load(new, (char *[]){options->inputs[1], NULL}, options, error) != EXIT_CLEAN)
        return EXIT_TROUBLE;
    return view_difference(old, new, wants_json(options), stdout) ? EXIT_FINDINGS : EXIT_CLEAN;
}

static int fix(const Options *options, GError **error) {
    g_auto(Sorted) sorted = sort_inputs(options->inputs, options, error);
    if (sorted.others->len)
        error_set(error, "--fix changes C source, which %s is not",
                  (char *)sorted.others->pdata[0]);
    FixOptions wishes = {options->patterns, (char **)sorted.c_paths->pdata, options->write,
                         options->private_headers};
    return !*error && fix_sources(sorted.project, &wishes, error) ? EXIT_CLEAN : EXIT_TROUBLE;
}

static bool measure_memory(const Options *options, json_t *report, GError **error) {
    g_autoptr(Catalog) texts = catalog_new(NULL);
    g_auto(Sorted) sorted = sort_inputs(options->inputs, options, error);
    if (sorted.others->len > 1)
        error_set(error, "--memory reads one binary at a time");
    if (options->function && !sorted.others->len)
        error_set(error, "--function needs a binary built with -g");
    if (*error || (sorted.others->len && !memory_of_binary(texts, sorted.others->pdata[0],
                                                           options->function, report, error)))
        return false;
    g_autoptr(GPtrArray) graphs = sorted.project ? call_graphs_of(sorted.project, error) : NULL;
    if (graphs && !memory_of_calls(texts, graphs, options->stack_size, report))
        error_set(error, "these sources define no function");
    return !*error;
}

static int show_memory(const Options *options, GError **error) {
    json_auto_t *report = json_pack("{si}", "version", LAYOUT_JSON_VERSION);
    if (!measure_memory(options, report, error))
        return EXIT_TROUBLE;
    if (wants_json(options)) {
        json_dumpf(report, stdout, JSON_INDENT(1));
        putchar('\n');
    } else {
        memory_print(report, options->all ? SIZE_MAX : (size_t)options->top, stdout);
    }
    return EXIT_CLEAN;
}

int command_layout(int argc, char **argv) {
    g_auto(Options) options = {
        .top = DEFAULT_TOP, .cache_line = DEFAULT_CACHE_LINE, .stack_size = DEFAULT_STACK};
    g_autoptr(GError) error = NULL;
    int status = EXIT_TROUBLE;
    if (parse_options(argc, argv, &options, &error))
        status = (options.diff     ? show_difference
                  : options.memory ? show_memory
                  : options.fix    ? fix
                                   : show_types)(&options, &error);
    if (fflush(stdout) || ferror(stdout))
        error_set(&error, "cannot write the output: %s", g_strerror(errno));
    if (error)
        fprintf(stderr, "tenure: %s\n", error->message);
    return error ? EXIT_TROUBLE : status;
}
