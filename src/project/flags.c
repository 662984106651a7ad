/* -O is left out on purpose: with it, glibc's headers replace calls by inline code and builtins. */
#include "project/flags.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text_file.h"

enum { DEEPEST_RESPONSE_FILE = 16 };

typedef enum {
    VALUE_TEXT,
    VALUE_FOLDER,
    VALUE_HEADER, /* looked for in the compiler's folder, then like any header */
    VALUE_LANGUAGE,
    VALUE_UNUSED,
} ValueKind;

/* The value is joined to the name or is the next word. The first name that fits counts. */
static const struct {
    const char *name;
    ValueKind kind;
    const char *spelling; /* for clang, if it differs */
} WITH_VALUE[] = {
    {"-D", VALUE_TEXT, NULL},
    {"-I", VALUE_FOLDER, NULL},
    {"-U", VALUE_TEXT, NULL},
    {"-isystem", VALUE_FOLDER, NULL},
    {"-iquote", VALUE_FOLDER, NULL},
    {"-idirafter", VALUE_FOLDER, NULL},
    {"-isysroot", VALUE_FOLDER, NULL},
    {"-iprefix", VALUE_TEXT, NULL},
    {"-iwithprefixbefore", VALUE_TEXT, NULL},
    {"-iwithprefix", VALUE_TEXT, NULL},
    {"-include-pch", VALUE_UNUSED, NULL},
    {"-include", VALUE_HEADER, NULL},
    {"-imacros", VALUE_HEADER, NULL},
    {"--include-directory", VALUE_FOLDER, "-I"},
    {"--include", VALUE_HEADER, "-include"},
    {"--define-macro", VALUE_TEXT, "-D"},
    {"--sysroot", VALUE_FOLDER, "--sysroot="},
    {"--gcc-toolchain", VALUE_FOLDER, "--gcc-toolchain="},
    {"--target", VALUE_TEXT, "--target="},
    {"-target", VALUE_TEXT, "--target="},
    {"--std", VALUE_TEXT, "-std="},
    {"-x", VALUE_LANGUAGE, NULL},
    {"-Xlinker", VALUE_UNUSED, NULL},
    {"-Xassembler", VALUE_UNUSED, NULL},
    {"-mllvm", VALUE_UNUSED, NULL},
};

static bool changes_meaning(const char *flag) {
    static const char *const whole[] = {
        "-ansi", "-nostdinc", "-nostdlibinc", "-pthread", "-trigraphs", "-undef", NULL};
    static const char *const features[] = {
        "signed-char",  "unsigned-char", "short-enums", "short-wchar", "ms-extensions", "declspec",
        "gnu89-inline", "freestanding",  "builtin",     "blocks",      "pack-struct",   "asm",
        "gnu-keywords", "pic",           "PIC",         "pie",         "PIE",           NULL};
    if (g_str_has_prefix(flag, "-f"))
        return g_strv_contains(features, flag + (g_str_has_prefix(flag, "-fno-") ? 5 : 2)) ||
               g_str_has_prefix(flag, "-fpack-struct=");
    if (g_str_has_prefix(flag, "-m")) /* the machine; but not -module-file-info and its like */
        return !g_str_has_prefix(flag, "-module") && !g_str_has_prefix(flag, "-migrate") &&
               !strchr(flag, '/') && !g_str_equal(flag, "-mcpu=help") &&
               !g_str_has_prefix(flag, "-mtune=");
    return g_str_has_prefix(flag, "-std=") || g_strv_contains(whole, flag);
}

static bool shapes_frames(const char *flag) {
    return g_regex_match_simple("^-O|^-f(no-)?(omit-frame-pointer|stack-protector|inline|optimize-"
                                "sibling-calls|conserve-stack|sanitize=)",
                                flag, G_REGEX_RAW, 0);
}

static void keep(Flags *flags, const char *name, const char *value) {
    g_ptr_array_add(flags->kept, g_strconcat(name, value, NULL));
}

static void add_valued(Flags *flags, const char *name, ValueKind kind, const char *value) {
    if (!*value || kind == VALUE_UNUSED)
        return;
    bool is_path = (kind == VALUE_FOLDER || kind == VALUE_HEADER) && *value != '=';
    g_autofree char *path = is_path ? path_tidy(value, flags->folder) : g_strdup(value);
    if (kind == VALUE_LANGUAGE) {
        g_free(flags->language);
        flags->language = g_str_equal(value, "none") ? NULL : g_steal_pointer(&path);
    } else if (kind == VALUE_HEADER) {
        /* Past the driver, which would take gcc's `NAME.gch` for a precompiled header of its own.
         */
        keep(flags, "-Xclang", NULL);
        keep(flags, name, g_file_test(path, G_FILE_TEST_EXISTS) ? path : value);
    } else if (!g_str_equal(name, "-I") || !g_str_equal(value, "-")) {
        keep(flags, name, path);
    }
}

/* Returns how many words it took. */
static unsigned add_flag(Flags *flags, char **words) {
    for (size_t i = 0; i < G_N_ELEMENTS(WITH_VALUE); i++) {
        const char *name = WITH_VALUE[i].name;
        if (!g_str_has_prefix(words[0], name))
            continue;
        const char *value = words[0] + strlen(name);
        bool is_apart = !*value && words[1];
        value += name[1] == '-' && *value == '=';
        add_valued(flags, WITH_VALUE[i].spelling ?: name, WITH_VALUE[i].kind,
                   is_apart ? words[1] : value);
        return 1 + is_apart;
    }
    if (changes_meaning(words[0]) || (flags->keeps_code_flags && shapes_frames(words[0])))
        keep(flags, words[0], NULL);
    return 1;
}

static bool unwrap(const char *folder, const char *const *words, unsigned depth, GPtrArray *plain,
                   GError **error);

static bool read_response_file(const char *folder, const char *name, unsigned depth,
                               GPtrArray *plain, GError **error) {
    g_autofree char *path = path_tidy(name, folder);
    if (depth == DEEPEST_RESPONSE_FILE)
        return error_set(error, "%s includes itself", path);
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    g_auto(GStrv) words = NULL;
    if (*g_strstrip(text) && !g_shell_parse_argv(text, NULL, &words, error)) {
        g_prefix_error(error, "cannot read %s: ", path);
        return false;
    }
    return unwrap(folder, (const char *const *)words, depth + 1, plain, error);
}

/* Replaces response files by their words, and `-Wp,A,B` and `-Xclang A` by the flags in them. */
static bool unwrap(const char *folder, const char *const *words, unsigned depth, GPtrArray *plain,
                   GError **error) {
    for (; words && *words; words++) {
        if (**words == '@') {
            if (!read_response_file(folder, *words + 1, depth, plain, error))
                return false;
        } else if (g_str_has_prefix(*words, "-Wp,")) {
            g_autofree char **parts = g_strsplit(*words + strlen("-Wp,"), ",", -1);
            for (char **part = parts; *part; part++)
                g_ptr_array_add(plain, *part);
        } else if (!g_str_equal(*words, "-Xclang") && !g_str_equal(*words, "-Xpreprocessor")) {
            g_ptr_array_add(plain, g_strdup(*words));
        }
    }
    return true;
}

bool flags_add(Flags *flags, const char *const *words, GError **error) {
    g_autoptr(GPtrArray) plain = g_ptr_array_new_null_terminated(32, g_free, true);
    if (!unwrap(flags->folder, words, 0, plain, error))
        return false;
    for (guint i = 0; i < plain->len;)
        i += add_flag(flags, (char **)plain->pdata + i);
    return true;
}

/* `aarch64-linux-gnu` for `/usr/bin/aarch64-linux-gnu-gcc-12`; NULL for a native compiler. */
static char *target_of(const char *compiler) {
    g_autofree char *name = g_path_get_basename(compiler);
    const char *const drivers[] = {"-gcc", "-clang", "-cc"};
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        const char *end = g_strrstr(name, drivers[i]);
        if (end && (strchr(name, '-') < end || g_str_has_prefix(name, "avr-")))
            return g_strndup(name, end - name);
    }
    return NULL;
}

/* A toolchain outside /usr keeps its C library beside its programs. */
static void add_toolchain(Flags *flags, const char *compiler, const char *target) {
    g_autofree char *program = strchr(compiler, '/')
                                   ? g_canonicalize_filename(compiler, flags->folder)
                                   : g_find_program_in_path(compiler);
    if (!program)
        return;
    g_autofree char *relative = g_build_filename("..", "..", target, NULL);
    g_autofree char *home = g_canonicalize_filename(relative, program);
    const char *const places[][2] = {
        {"sysroot", "--sysroot="}, {"libc", "--sysroot="}, {"include", "-idirafter"}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_build_filename(home, places[i][0], NULL);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            keep(flags, places[i][1], folder);
            return;
        }
    }
}

bool flags_add_command(Flags *flags, const char *const *words, GError **error) {
    /* Wrappers such as ccache, and the compiler, are the words before the first flag. */
    for (; *words && !strchr("-@", **words); words++) {
        g_autofree char *target = g_str_has_suffix(*words, ".c") ? NULL : target_of(*words);
        if (target) {
            keep(flags, "--target=", target);
            add_toolchain(flags, *words, target);
        }
    }
    return flags_add(flags, words, error);
}

void flags_clear(Flags *flags) {
    g_clear_pointer(&flags->kept, g_ptr_array_unref);
    g_clear_pointer(&flags->language, g_free);
}
