/* Code that gcc builds is read with gcc's macros. Where a header then offers what clang cannot
 * parse, the file is read with clang's instead, and that is said. */
#include "front/parse.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/installation.h"
#include "front/allocation.h"
#include "front/damage.h"
#include "front/gcc.h"
#include "front/refusals.h"
#include "front/spans.h"
#include "front/substitutes.h"

enum { MOST_ERRORS_TOLD = 3 };

static const char *const SETTINGS[] = {
    "-xc",
    "-std=gnu17",
    "-D__TENURE__=1",
    ("-D__malloc__(...)=annotate(\"" RELEASER_ANNOTATION "\" #__VA_ARGS__)"),
    /* gcc only warns of what this and -w silence, such as a call without a declaration. */
    "-Wno-everything",
    "-ferror-limit=0",
    "-fno-spell-checking",
    "-fbracket-depth=100000",
};

static void attempt(Parsed *parsed, const Request *request, const GPtrArray *flags,
                    unsigned options) {
    size_t count = g_variant_n_children(request->substitutes);
    g_autofree struct CXUnsavedFile *texts = g_new(struct CXUnsavedFile, count + 1);
    texts[count] = gcc_prelude();
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GVariant) text = NULL;
        g_variant_get_child(request->substitutes, i, "(^&ay@ay)", &texts[i].Filename, &text);
        texts[i].Contents = g_variant_get_data(text) ?: "";
        texts[i].Length = g_variant_get_size(text);
    }
    options |= CXTranslationUnit_KeepGoing | CXTranslationUnit_IncludeAttributedTypes;
    clang_parseTranslationUnit2(parsed->index, request->source->path,
                                (const char *const *)flags->pdata, flags->len, texts, count + 1,
                                options, &parsed->tu);
}

/* Why the file cannot be read, or NULL. */
static const char *obstacle_to(const char *path) {
    struct stat status;
    /* `access` follows no redirection. */
    if (stat(path, &status) != 0 || (access(path, R_OK) != 0 && errno == EACCES))
        return g_strerror(errno);
    return S_ISREG(status.st_mode) ? NULL : "it is not a regular file";
}

GVariant *substitute_of_source(const Request *request) {
    for (size_t i = 0; i < g_variant_n_children(request->substitutes); i++) {
        const char *path;
        g_autoptr(GVariant) text = NULL;
        g_variant_get_child(request->substitutes, i, "(^&ay@ay)", &path, &text);
        if (g_str_equal(path, request->source->path))
            return g_steal_pointer(&text);
    }
    return NULL;
}

/* The version of gcc that builds the source, or NULL. A user's `-fgnuc-version` overrules it. */
static const char *gcc_version_of(const Source *source) {
    const char *version = NULL;
    for (char **flag = source->flags; *flag; flag++) {
        if (g_str_has_prefix(*flag, FLAG_AS_GCC))
            version = *flag + strlen(FLAG_AS_GCC);
        else if (g_str_has_prefix(*flag, "-fgnuc-version="))
            version = NULL;
    }
    return version;
}

static void add_source_flags(GPtrArray *flags, const Source *source, GPtrArray *remarks) {
    GHashTable *refused = refused_flags(source->flags);
    bool needs_own_headers = false;
    for (char **flag = source->flags; *flag; flag++) {
        needs_own_headers |= gcc_names_own_headers(*flag);
        if (g_hash_table_contains(refused, *flag)) {
            if (flag_may_matter(*flag))
                g_ptr_array_add(remarks,
                                g_strdup_printf("clang refuses the flag `%s`, so it is "
                                                "dropped, which may change what the code means",
                                                *flag));
        } else if (!g_str_has_prefix(*flag, FLAG_AS_GCC) &&
                   !g_str_has_prefix(*flag, FLAG_WHOLE_HEADER)) {
            g_ptr_array_add(flags, g_strdup(*flag));
        }
    }
    if (needs_own_headers && *TENURE_CLANG_RESOURCES &&
        g_strv_contains((const char *const *)source->flags, "-nostdinc"))
        g_ptr_array_add(flags, g_strdup("-isystem" TENURE_CLANG_RESOURCES "/include"));
}

static Parsed parse_as(const Request *request, const char *gcc_version, unsigned options) {
    const char *obstacle = obstacle_to(request->source->path);
    g_autoptr(GVariant) substitute = obstacle ? substitute_of_source(request) : NULL;
    if (obstacle && !substitute)
        return (Parsed){.failure = g_strconcat("cannot read the file: ", obstacle, NULL)};

    Parsed parsed = {.index = clang_createIndex(request->prefix && !request->lists_prefix, false),
                     .remarks = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
        g_ptr_array_add(flags, g_strdup(SETTINGS[i]));
    if (!request->has_warnings)
        g_ptr_array_add(flags, g_strdup("-w"));
    if (gcc_version)
        gcc_add_flags(flags, gcc_version);
    add_source_flags(flags, request->source, parsed.remarks);
    g_ptr_array_add(flags, g_strdup("-I"));
    g_ptr_array_add(flags, installation_headers());
    if (*TENURE_CLANG_RESOURCES)
        g_ptr_array_add(flags, g_strdup("-resource-dir=" TENURE_CLANG_RESOURCES));
    if (request->prefix) {
        g_ptr_array_add(flags, g_strdup("-include-pch"));
        g_ptr_array_add(flags, g_strdup(request->prefix));
    }
    /* libclang leaks the texts that it is given when it cannot start. */
    if (!g_hash_table_contains(refused_flags(request->source->flags), "-target"))
        attempt(&parsed, request, flags, options);
    if (!parsed.tu) {
        g_autofree char *all = g_strjoinv(" ", request->source->flags);
        parsed.failure = g_strconcat("clang refuses one of these flags: ", all, NULL);
    }
    return parsed;
}

typedef struct {
    unsigned count;
    bool is_in_source; /* one of them is in text that the source itself spells */
    CXFile first_file;
} Errors;

static Errors survey_errors(CXTranslationUnit tu, const Source *source) {
    Errors errors = {0};
    for (unsigned i = 0; i < clang_getNumDiagnostics(tu); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
        CXFile file;
        clang_getSpellingLocation(clang_getDiagnosticLocation(diagnostic), &file, NULL, NULL, NULL);
        if (is_real_error(diagnostic)) {
            errors.first_file = errors.count++ ? errors.first_file : file;
            errors.is_in_source |= clang_File_isEqual(file, clang_getFile(tu, source->path));
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

static Parsed parse_once(const Request *request, unsigned options) {
    const char *version = gcc_version_of(request->source);
    Parsed parsed = parse_as(request, version, options);
    bool is_whole = !request->prefix && !(options & CXTranslationUnit_Incomplete);
    Errors errors =
        parsed.tu && version && is_whole ? survey_errors(parsed.tu, request->source) : (Errors){0};
    if (!errors.count || errors.is_in_source)
        return parsed;
    Parsed as_clang = parse_as(request, NULL, options);
    if (!as_clang.tu || survey_errors(as_clang.tu, request->source).count) {
        parsed_clear(&as_clang);
        return parsed;
    }
    g_autofree char *path = errors.first_file ? file_path(errors.first_file) : g_strdup("a header");
    g_autofree char *name = g_path_get_basename(path);
    g_ptr_array_add(as_clang.remarks,
                    g_strdup_printf("clang cannot parse what %s offers to gcc, so the files that "
                                    "use it are read with clang's macros in place of gcc's",
                                    name));
    parsed_clear(&parsed);
    return as_clang;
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
    g_clear_pointer(&parsed->remarks, g_ptr_array_unref);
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
