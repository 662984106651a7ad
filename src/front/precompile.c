/* The job "precompile". To learn whether the prefix asks for a loose macro, each is defined with
 * pragmas that make clang warn of any use, test or change. They are undefined again at its end. */
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "front/jobs.h"
#include "front/lower.h"
#include "front/watch.h"

/* In a folder that does not exist, so that no header is found beside them. */
#define PREFIX_PATH "/nonexistent/tenure/prefix.h"
#define PROBE_PATH "/nonexistent/tenure/probe.h"

static const char *const PROBE_FLAGS[] = {"-Wdeprecated-pragma",
                                          "-Wrestrict-expansion",
                                          "-Wfinal-macro",
                                          "-Wsystem-headers",
                                          "-Xclang",
                                          ("-include" PROBE_PATH),
                                          NULL};

/* libclang dies, loudly, when it fills the disk. */
static bool has_room(const char *folder) {
    enum { ROOM_FOR_A_PREFIX = 64 << 20 };
    struct statvfs disk;
    return statvfs(folder, &disk) != 0 || disk.f_bavail * disk.f_frsize >= ROOM_FOR_A_PREFIX;
}

/* The path of a new file, or NULL. */
static char *save(CXTranslationUnit tu) {
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("tenure-XXXXXX.pch", &path, NULL);
    if (file < 0)
        return NULL;
    close(file);
    if (clang_saveTranslationUnit(tu, path, CXSaveTranslationUnit_None) == CXSaveError_None)
        return g_steal_pointer(&path);
    unlink(path);
    return NULL;
}

static GVariant *substitute(const char *path, const GString *text) {
    return g_variant_new("(^ay@ay)", path,
                         g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, text->str, text->len, 1));
}

static GVariant *texts_for(const char *lines, const char *const *loose) {
    g_autoptr(GString) prefix = g_string_new(lines), probe = g_string_new(NULL);
    for (; *loose; loose++) {
        const char *name = *loose;
        g_string_append_printf(probe,
                               "#ifdef %s\n#error '%s'\n#endif\n#define %s\n"
                               "#pragma clang deprecated(%s)\n#pragma clang final(%s)\n"
                               "#pragma clang restrict_expansion(%s)\n",
                               name, name, name, name, name, name);
        g_string_append_printf(prefix, "#undef %s\n", name);
    }
    GVariant *files[] = {substitute(PREFIX_PATH, prefix), substitute(PROBE_PATH, probe)};
    return g_variant_ref_sink(g_variant_new_array(NULL, files, G_N_ELEMENTS(files)));
}

/* Whether there is no error. Adds the loose macros that clang has named before `end`, the offset at
 * which the prefix's own lines stop. */
static bool read_diagnostics(CXTranslationUnit tu, const char *const *loose, size_t end,
                             GPtrArray *used) {
    bool is_clean = true;
    for (unsigned i = 0; i < clang_getNumDiagnostics(tu); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        unsigned offset;
        clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
        is_clean &= clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error;
        CXString text = clang_getDiagnosticSpelling(diagnostic);
        g_auto(GStrv) parts = g_strsplit(clang_getCString(text), "'", 3);
        if (parts[0] && parts[1] && g_strv_contains(loose, parts[1]) &&
            !(clang_Location_isFromMainFile(location) && offset >= end))
            g_ptr_array_add(used, g_strdup(parts[1]));
        clang_disposeString(text);
        clang_disposeDiagnostic(diagnostic);
    }
    return is_clean;
}

GVariant *answer_precompile(const Request *request) {
    const char *lines;
    g_autofree const char **shared = NULL, **loose = NULL;
    g_variant_get(request->details, "(^&ay^a&ay^a&ay)", &lines, &shared, &loose);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (*loose)
        g_strv_builder_addv(builder, (const char **)PROBE_FLAGS);
    g_strv_builder_addv(builder, shared);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    Source source = {PREFIX_PATH, request->source->folder, flags};
    g_autoptr(GVariant) texts = texts_for(lines, loose);

    watch_start();
    g_auto(Parsed) parsed =
        parse(&(Request){.source = &source, .substitutes = texts, .has_warnings = *loose},
              CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization);
    GVariant *inputs = watch_finish();
    g_autoptr(GPtrArray) used = g_ptr_array_new_with_free_func(g_free);
    /* Its users do not look through its declarations for what to lower. */
    bool is_usable = parsed.tu && read_diagnostics(parsed.tu, loose, strlen(lines), used) &&
                     !used->len && g_variant_get_size(inputs) &&
                     !defines_anything(parsed.tu, &source);
    g_autofree char *path = is_usable && has_room(g_get_tmp_dir()) ? save(parsed.tu) : NULL;
    return g_variant_new("(^ay@ay@aay)", path ?: "", inputs,
                         g_variant_new_bytestring_array((const char **)used->pdata, used->len));
}
