/* A precompiled prefix is only a shortcut: at any error the file is parsed again without it. */
#include "front/jobs.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include "front/lower.h"
#include "front/watch.h"

/* In a folder that does not exist, so that no header is found beside it. */
static const char PREFIX_PATH[] = "/nonexistent/tenure/prefix.h";

static GVariant *lowered(GBytes *unit, const Parsed *parsed, const Source *source) {
    const GPtrArray *remarks = parsed->remarks;
    return g_variant_new(
        "(@ay@" ERRORS_TYPE "@ay@aay)",
        g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, unit, true),
        parsed_errors(parsed, source), watch_finish(),
        g_variant_new_bytestring_array(remarks ? (const char **)remarks->pdata : NULL,
                                       remarks ? remarks->len : 0));
}

/* NULL when the plain way must be taken. */
static GVariant *lower_after_prefix(const Request *plain) {
    /* Listing the prefix's declarations is slow, and only `cleanup` needs it. A project that uses
     * that in one file is likely to in the next. */
    static bool lists_prefix;
    Request request = {.source = plain->source, .lists_prefix = lists_prefix};
    g_autoptr(GVariant) texts = NULL;
    g_variant_get(plain->details, "(^&ay@" SUBSTITUTES_TYPE ")", &request.prefix, &texts);
    request.substitutes = texts;
    g_auto(Parsed) parsed = parse(&request, 0);
    if (!parsed_is_clean(&parsed))
        return NULL;
    bool lacks_declaration;
    g_autoptr(GBytes) unit = lower_unit(parsed.tu, request.source, false, &lacks_declaration);
    if (!lacks_declaration || lists_prefix)
        return lowered(unit, &parsed, request.source);
    lists_prefix = true;
    return lower_after_prefix(plain);
}

GVariant *answer_lower(const Request *request) {
    watch_start();
    GVariant *answer = g_variant_n_children(request->details) ? lower_after_prefix(request) : NULL;
    if (answer)
        return answer;
    g_auto(Parsed) parsed = parse(request, 0);
    bool has_substitutes = request->all_substitutes || g_variant_n_children(request->substitutes);
    bool lacks_declaration;
    g_autoptr(GBytes) unit =
        parsed.tu ? lower_unit(parsed.tu, request->source, has_substitutes, &lacks_declaration)
                  : g_bytes_new(NULL, 0);
    return lowered(unit, &parsed, request->source);
}

GVariant *answer_parse(const Request *request) {
    g_auto(Parsed) parsed = parse(request, 0);
    return g_variant_new("(u@" ERRORS_TYPE ")", parsed.tu ? clang_getNumDiagnostics(parsed.tu) : 1,
                         parsed_errors(&parsed, request->source));
}

/* libclang dies, loudly, when it fills the disk. */
static bool has_room(const char *folder) {
    enum { ROOM_FOR_A_PREFIX = 32 << 20 };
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

GVariant *answer_precompile(const Request *request) {
    const char *text = g_variant_get_bytestring(request->details);
    GVariant *file =
        g_variant_new("(^ay@ay)", PREFIX_PATH,
                      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, text, strlen(text), 1));
    g_autoptr(GVariant) texts = g_variant_ref_sink(g_variant_new_array(NULL, &file, 1));
    Source source = *request->source;
    source.path = (char *)PREFIX_PATH;

    watch_start();
    g_auto(Parsed) parsed =
        parse(&(Request){.source = &source, .substitutes = texts},
              CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization);
    GVariant *inputs = watch_finish();
    /* Its users do not look through its declarations for what to lower. */
    bool is_usable = parsed_is_clean(&parsed) && g_variant_get_size(inputs) &&
                     !defines_anything(parsed.tu, &source);
    g_autofree char *path = is_usable && has_room(g_get_tmp_dir()) ? save(parsed.tu) : NULL;
    return g_variant_new("(^ay@ay)", path ?: "", inputs);
}
