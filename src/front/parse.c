/* The flags may come from another compiler. Those that describe the machine are dropped when clang
 * refuses them, as a parse for a slightly different machine is better than none. */
#include "front/parse.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/installation.h"
#include "front/allocation.h"
#include "front/damage.h"
#include "front/spans.h"
#include "front/substitutes.h"

enum { MOST_ERRORS_TOLD = 3 };

static const char *const SETTINGS[] = {
    "-xc",
    "-std=gnu17",
    "-D__TENURE__=1",
    ("-D__malloc__(...)=annotate(\"" RELEASER_ANNOTATION "\" #__VA_ARGS__)"),
    /* gcc only warns of what these two silence, such as a call without a declaration. */
    "-w",
    "-Wno-everything",
    "-ferror-limit=0",
    "-fno-spell-checking",
    "-fbracket-depth=100000",
};

static void attempt(Parsed *parsed, const Request *request, const GPtrArray *flags,
                    unsigned options) {
    size_t count = g_variant_n_children(request->substitutes);
    g_autofree struct CXUnsavedFile *texts = g_new(struct CXUnsavedFile, count);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GVariant) text = NULL;
        g_variant_get_child(request->substitutes, i, "(^&ay@ay)", &texts[i].Filename, &text);
        texts[i].Contents = g_variant_get_data(text) ?: "";
        texts[i].Length = g_variant_get_size(text);
    }
    g_clear_pointer(&parsed->tu, clang_disposeTranslationUnit);
    options |= CXTranslationUnit_KeepGoing | CXTranslationUnit_IncludeAttributedTypes;
    clang_parseTranslationUnit2(parsed->index, request->source->path,
                                (const char *const *)flags->pdata, flags->len, texts, count,
                                options, &parsed->tu);
}

/* The errors that are about the command line, joined. */
static char *refusals(CXTranslationUnit tu) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < clang_getNumDiagnostics(tu); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            clang_equalLocations(clang_getDiagnosticLocation(diagnostic),
                                 clang_getNullLocation())) {
            CXString spelling = clang_getDiagnosticSpelling(diagnostic);
            g_string_append(text, clang_getCString(spelling));
            clang_disposeString(spelling);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return g_string_free(text, false);
}

/* Drops the flags with this prefix: all, or those that `complaints` quotes. */
static bool drop_flags(GPtrArray *flags, const char *prefix, const char *complaints) {
    guint before = flags->len;
    for (guint i = flags->len; i-- > G_N_ELEMENTS(SETTINGS);) {
        const char *flag = flags->pdata[i];
        if (!g_str_has_prefix(flag, prefix))
            continue;
        g_autofree char *quoted = g_strdup_printf("'%.*s", (int)strcspn(flag, "="), flag);
        if (!complaints || strstr(complaints, quoted))
            g_ptr_array_remove_index(flags, i);
    }
    return flags->len < before;
}

/* False when the parse is as good as it gets. */
static bool relax(GPtrArray *flags, CXTranslationUnit tu) {
    g_autofree char *complaints = tu ? refusals(tu) : NULL;
    if (complaints && !*complaints)
        return false;
    if (complaints && drop_flags(flags, "-m", complaints))
        return true;
    return drop_flags(flags, "-march=", NULL) || drop_flags(flags, "-mcpu=", NULL) ||
           drop_flags(flags, "-m", NULL) || drop_flags(flags, "-std=", NULL) ||
           drop_flags(flags, "--target=", NULL);
}

/* Why the file cannot be read, or NULL. */
static const char *obstacle_to(const char *path) {
    struct stat status;
    /* `access` follows no redirection. */
    if (stat(path, &status) != 0 || (access(path, R_OK) != 0 && errno == EACCES))
        return g_strerror(errno);
    return S_ISREG(status.st_mode) ? NULL : "it is not a regular file";
}

static bool is_substituted(const Request *request) {
    for (size_t i = 0; i < g_variant_n_children(request->substitutes); i++) {
        const char *path;
        g_variant_get_child(request->substitutes, i, "(^&ay@ay)", &path, NULL);
        if (g_str_equal(path, request->source->path))
            return true;
    }
    return false;
}

static Parsed parse_once(const Request *request, unsigned options) {
    const char *obstacle = obstacle_to(request->source->path);
    if (obstacle && !is_substituted(request))
        return (Parsed){.failure = g_strconcat("cannot read the file: ", obstacle, NULL)};

    g_autofree char *headers = installation_headers();
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
        g_ptr_array_add(flags, (char *)SETTINGS[i]);
    for (char **flag = request->source->flags; *flag; flag++)
        g_ptr_array_add(flags, *flag);
    g_ptr_array_add(flags, "-I");
    g_ptr_array_add(flags, headers);
    if (*TENURE_CLANG_RESOURCES)
        g_ptr_array_add(flags, "-resource-dir=" TENURE_CLANG_RESOURCES);
    if (request->prefix) {
        g_ptr_array_add(flags, "-include-pch");
        g_ptr_array_add(flags, (char *)request->prefix);
    }

    Parsed parsed = {.index = clang_createIndex(request->prefix && !request->lists_prefix, false)};
    do
        attempt(&parsed, request, flags, options);
    while ((parsed.tu || !request->prefix) && relax(flags, parsed.tu));
    if (!parsed.tu) {
        g_autofree char *all = g_strjoinv(" ", request->source->flags);
        parsed.failure = g_strconcat("clang refuses one of these flags: ", all, NULL);
    }
    return parsed;
}

Parsed parse(const Request *request, unsigned options) {
    Parsed parsed = parse_once(request, options);
    if (!request->all_substitutes || (parsed_is_clean(&parsed) && !includes_a_source(parsed.tu)))
        return parsed;
    parsed_clear(&parsed);
    Request in_full = *request;
    in_full.substitutes = request->all_substitutes;
    return parse_once(&in_full, options);
}

void parsed_clear(Parsed *parsed) {
    g_clear_pointer(&parsed->tu, clang_disposeTranslationUnit);
    g_clear_pointer(&parsed->index, clang_disposeIndex);
    g_clear_pointer(&parsed->failure, g_free);
}

/* Warnings are off, so any diagnostic is an error. */
bool parsed_is_clean(const Parsed *parsed) {
    return parsed->tu && !clang_getNumDiagnostics(parsed->tu);
}

static void add_error(GVariantBuilder *errors, CXDiagnostic diagnostic, const Source *source) {
    CXFile file;
    unsigned line, column;
    clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, &column, NULL);
    g_autofree char *path = file ? file_path(file) : g_strdup(source->path);
    CXString text = clang_getDiagnosticSpelling(diagnostic);
    g_variant_builder_add(errors, "(^ayuu^ay)", path, file ? line : 0, file ? column : 0,
                          clang_getCString(text));
    clang_disposeString(text);
}

GVariant *parsed_errors(const Parsed *parsed, const Source *source) {
    GVariantBuilder errors;
    g_variant_builder_init(&errors, G_VARIANT_TYPE(ERRORS_TYPE));
    if (!parsed->tu)
        g_variant_builder_add(&errors, "(^ayuu^ay)", source->path, 0, 0, parsed->failure);
    unsigned count = parsed->tu ? clang_getNumDiagnostics(parsed->tu) : 0;
    for (unsigned i = 0, told = 0; i < count && told < MOST_ERRORS_TOLD; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parsed->tu, i);
        if (is_real_error(diagnostic)) {
            add_error(&errors, diagnostic, source);
            told++;
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return g_variant_builder_end(&errors);
}
