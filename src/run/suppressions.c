#include "run/suppressions.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/read_files.h"
#include "base/text_file.h"

typedef struct {
    char *name;
    char *anywhere;    /* LeakSanitizer's: a glob for any frame's function, file or module */
    GPtrArray *frames; /* valgrind's: "fun:", "obj:", "src:" and "..." lines, innermost first */
} Suppression;

struct Suppressions {
    GArray *list; /* Suppression */
};

static void clear_suppression(Suppression *suppression) {
    g_free(suppression->name);
    g_free(suppression->anywhere);
    g_clear_pointer(&suppression->frames, g_ptr_array_unref);
}

void suppressions_free(Suppressions *suppressions) {
    g_array_unref(suppressions->list);
    g_free(suppressions);
}

typedef struct {
    const char *path;
    char **lines;
    unsigned taken;
    GError **error;
} Reader;

/* The next line that is neither blank nor a comment, or NULL. */
static const char *next_line(Reader *reader) {
    while (reader->lines[reader->taken]) {
        const char *line = g_strstrip(reader->lines[reader->taken++]);
        if (*line && *line != '#')
            return line;
    }
    return NULL;
}

static bool expected(const Reader *reader, const char *what) {
    return error_set(reader->error, "%s:%u: expected %s", reader->path, reader->taken, what);
}

static const char *after(const char *line, const char *prefix) {
    return line && g_str_has_prefix(line, prefix) ? line + strlen(prefix) : NULL;
}

static bool read_sanitizer_line(const Reader *reader, const char *line, GArray *list) {
    const char *pattern = after(line, "leak:");
    if (!pattern || !*pattern)
        return expected(reader, "`leak:PATTERN`, or the `{` of a valgrind suppression");
    bool from_start = *pattern == '^', to_end = g_str_has_suffix(pattern, "$");
    Suppression suppression = {.name = g_strdup(line),
                               .anywhere =
                                   g_strdup_printf("%s%.*s%s", from_start ? "" : "*",
                                                   (int)strlen(pattern) - from_start - to_end,
                                                   pattern + from_start, to_end ? "" : "*")};
    g_array_append_val(list, suppression);
    return true;
}

/* Those for other errors and other kinds of leak are read, and dropped. */
static bool read_valgrind_entry(Reader *reader, GArray *list) {
    const char *name = next_line(reader), *kind = next_line(reader);
    if (!kind || !strchr(kind, ':'))
        return expected(reader, "a name and then a kind, such as `Memcheck:Leak`");
    bool is_leak = strstr(kind, "Memcheck") && g_str_has_suffix(kind, ":Leak"), applies = is_leak;
    const char *line = next_line(reader), *kinds = after(line, "match-leak-kinds:");
    if (kinds) {
        applies &= strstr(kinds, "definite") || strstr(kinds, "all");
        line = next_line(reader);
    }
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(g_free);
    for (; line && !g_str_equal(line, "}"); line = next_line(reader)) {
        if (is_leak && !after(line, "fun:") && !after(line, "obj:") && !after(line, "src:") &&
            !g_str_equal(line, "..."))
            return expected(reader, "`fun:`, `obj:`, `src:`, `...` or `}`");
        /* A symbol's version, as in `fopen@@GLIBC_2.2.5`, is no part of its name here. */
        g_ptr_array_add(frames, g_strndup(line, strcspn(line, after(line, "fun:") ? "@" : "")));
    }
    if (!line || !frames->len)
        return expected(reader, line ? "a frame before `}`" : "`}`");
    if (applies) {
        Suppression suppression = {.name = g_strdup(name), .frames = g_steal_pointer(&frames)};
        g_array_append_val(list, suppression);
    }
    return true;
}

static bool read_file(const char *path, GArray *list, GError **error) {
    read_files_note(path);
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Reader reader = {.path = path, .lines = lines, .error = error};
    for (const char *line; (line = next_line(&reader));)
        if (!(g_str_equal(line, "{") ? read_valgrind_entry(&reader, list)
                                     : read_sanitizer_line(&reader, line, list)))
            return false;
    return true;
}

Suppressions *suppressions_read(char **paths, GError **error) {
    g_autoptr(Suppressions) suppressions = g_new(Suppressions, 1);
    suppressions->list = g_array_new(FALSE, FALSE, sizeof(Suppression));
    g_array_set_clear_func(suppressions->list, (GDestroyNotify)clear_suppression);
    for (; paths && *paths; paths++)
        if (!read_file(*paths, suppressions->list, error))
            return NULL;
    return g_steal_pointer(&suppressions);
}

/* A frame, under every name that the other tools may have for it. */
typedef struct {
    const char *function, *file, *module;
    const char *const *symbols;
    char *real_module;
    json_int_t line;
    bool is_optional; /* valgrind may not show it */
} Frame;

static void clear_frame(Frame *frame) {
    g_free(frame->real_module);
}

static bool fits(const char *glob, const char *text) {
    return text && g_pattern_match_simple(glob, text);
}

static bool fits_function(const char *glob, const Frame *frame) {
    for (const char *const *symbol = frame->symbols; symbol && *symbol; symbol++)
        if (fits(glob, *symbol))
            return true;
    return fits(glob, frame->function ?: "???");
}

static bool fits_module(const char *glob, const Frame *frame) {
    return fits(glob, frame->module) || fits(glob, frame->real_module);
}

static bool fits_source(const char *place, const Frame *frame) {
    g_auto(GStrv) parts = g_strsplit(place, ":", 2);
    g_autofree char *name = g_path_get_basename(frame->file ?: "???");
    return *parts && fits(parts[0], name) &&
           (!parts[1] || g_ascii_strtoll(parts[1], NULL, 10) == frame->line);
}

static bool fits_frame(const char *line, const Frame *frame) {
    const char *glob = line + strlen("fun:");
    return after(line, "fun:")   ? fits_function(glob, frame)
           : after(line, "obj:") ? fits_module(glob, frame)
                                 : fits_source(glob, frame);
}

/* valgrind's stacks start in its own allocator, which a record does not name, and go on past main.
 */
static GArray *frames_of(Symbols *symbols, const json_t *stack) {
    // clang-format off
    static const char *const allocators[] = {
        "calloc", "realloc", "reallocarray", "memalign", "posix_memalign", "aligned_alloc",
        "valloc", "_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t",
        "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t", NULL};
    // clang-format on
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_array_set_clear_func(frames, (GDestroyNotify)clear_frame);
    Frame frame = {.function = "malloc",
                   .file = "vg_replace_malloc.c",
                   .module = "/usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so",
                   .symbols = allocators};
    g_array_append_val(frames, frame);
    frame.is_optional = true; /* its realloc calls its malloc */
    g_array_append_val(frames, frame);
    for (size_t index = 0; index < json_array_size(stack); index++) {
        const json_t *given = json_array_get(stack, index);
        const json_t *address = json_object_get(given, "address");
        frame = (Frame){.function = json_string_value(json_object_get(given, "function")),
                        .file = json_string_value(json_object_get(given, "file")),
                        .module = json_string_value(json_object_get(given, "module")),
                        .line = json_integer_value(json_object_get(given, "line"))};
        frame.real_module = *frame.module ? path_resolve(frame.module) : NULL;
        frame.symbols = symbols_names_at(symbols, frame.module, json_integer_value(address));
        bool is_inlined =
            json_equal(address, json_object_get(json_array_get(stack, index + 1), "address"));
        frame.is_optional = is_inlined || fits_function("_Zn?m*", &frame);
        g_array_append_val(frames, frame);
    }
    if (!g_strcmp0(frame.function, "main")) {
        frame = (Frame){.function = "(below main)"};
        g_array_append_val(frames, frame);
    }
    return frames;
}

/* Keeps the set of depths at which the lines so far can end, so that `...` needs no backtracking.
 */
static bool fits_from_top(const GPtrArray *lines, const Frame *frames, size_t count) {
    g_autofree bool *ends = g_new0(bool, count + 1);
    ends[0] = true;
    for (size_t index = 0; index < lines->len; index++) {
        bool is_gap = g_str_equal(lines->pdata[index], "...");
        for (size_t depth = 0; depth < count; depth++)
            ends[depth + 1] |= ends[depth] && (is_gap || frames[depth].is_optional);
        if (is_gap)
            continue;
        for (size_t depth = count; depth--;)
            ends[depth + 1] = ends[depth] && fits_frame(lines->pdata[index], &frames[depth]);
        ends[0] = false;
    }
    return memchr(ends, true, count + 1);
}

static bool fits_anywhere(const char *glob, const Frame *frames, size_t count) {
    for (const Frame *frame = frames; frame < frames + count; frame++)
        if (frame->real_module &&
            (fits_function(glob, frame) || fits_module(glob, frame) || fits(glob, frame->file)))
            return true;
    return false;
}

const char *suppressions_match(const Suppressions *suppressions, Symbols *symbols,
                               const json_t *stack, bool is_memory) {
    if (!suppressions->list->len)
        return NULL;
    g_autoptr(GArray) frames = frames_of(symbols, stack);
    const Frame *first = &g_array_index(frames, Frame, 0);
    for (size_t index = 0; index < suppressions->list->len; index++) {
        const Suppression *each = &g_array_index(suppressions->list, Suppression, index);
        if (each->anywhere ? fits_anywhere(each->anywhere, first, frames->len)
                           : is_memory && fits_from_top(each->frames, first, frames->len))
            return each->name;
    }
    return NULL;
}
