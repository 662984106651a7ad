/* _FORTIFY_SOURCE is left out on purpose: it only gives the C library's functions other names. */
#include "project/flags.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "project/job/source.h"
#include "project/microsoft.h"

enum { DEEPEST_RESPONSE_FILE = 16 };

typedef enum {
    VALUE_TEXT,
    VALUE_FOLDER,
    VALUE_HEADER, /* looked for in the compiler's folder, then like any header */
    VALUE_PRECOMPILED,
    VALUE_LANGUAGE,
    VALUE_ARCHITECTURE, /* sparse's name for a target */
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
    {"-include-pch", VALUE_PRECOMPILED, NULL},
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
    {"--arch", VALUE_ARCHITECTURE, "--target="},
    {"-x", VALUE_LANGUAGE, NULL},
    {"--param", VALUE_UNUSED, NULL},
    {"-MF", VALUE_UNUSED, NULL},
    {"-MT", VALUE_UNUSED, NULL},
    {"-MQ", VALUE_UNUSED, NULL},
    {"-Xlinker", VALUE_UNUSED, NULL},
    {"-Xassembler", VALUE_UNUSED, NULL},
    {"-mllvm", VALUE_UNUSED, NULL},
};

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && !g_str_has_prefix(text, *starts))
        starts++;
    return *starts;
}

/* `name` for `-fname` and `-fno-name`. */
static const char *feature_of(const char *flag) {
    return g_str_has_prefix(flag, "-f") ? flag + (g_str_has_prefix(flag, "-fno-") ? 5 : 2) : "";
}

static bool changes_meaning(const char *flag) {
    static const char *const whole[] = {
        "-ansi", "-nostdinc", "-nostdlibinc", "-pthread", "-trigraphs", "-undef", NULL};
    static const char *const features[] = {"signed-char",
                                           "unsigned-char",
                                           "short-enums",
                                           "short-wchar",
                                           "ms-extensions",
                                           "declspec",
                                           "gnu89-inline",
                                           "freestanding",
                                           "hosted",
                                           "builtin",
                                           "blocks",
                                           "pack-struct",
                                           "asm",
                                           "gnu-keywords",
                                           "pic",
                                           "PIC",
                                           "pie",
                                           "PIE",
                                           "inline",
                                           "fast-math",
                                           "finite-math-only",
                                           "math-errno",
                                           "exceptions",
                                           "cf-protection",
                                           "ms-compatibility",
                                           NULL};
    static const char *const families[] = {"pack-struct=", "stack-protector",
                                           "cf-protection=", "gnuc-version=", NULL};
    if (*feature_of(flag))
        return g_strv_contains(features, feature_of(flag)) ||
               starts_with_any(feature_of(flag), families);
    if (g_str_has_prefix(flag, "-m")) /* the machine; but not -module-file-info and its like */
        return !g_str_has_prefix(flag, "-module") && !g_str_has_prefix(flag, "-migrate") &&
               !strchr(flag, '/') && !g_str_equal(flag, "-mcpu=help") &&
               !g_str_has_prefix(flag, "-mtune=");
    if (g_str_has_prefix(flag, "-O"))
        return g_str_equal(flag, "-Ofast") ||
               (strlen(flag) <= 3 && strchr("0123456789szg", flag[2]));
    return g_str_has_prefix(flag, "-std=") || g_strv_contains(whole, flag);
}

/* Flags that change the language, the macros or the headers in a way that clang cannot follow. */
static bool is_beyond_clang(const char *flag) {
    static const char *const starts[] = {"-fplugin=",
                                         "-finput-charset=",
                                         "-fexec-charset=",
                                         "-fwide-exec-charset=",
                                         "-fsso-struct",
                                         "-funsigned-bitfields",
                                         "-fno-signed-bitfields",
                                         "-fsingle-precision-constant",
                                         "-fcond-mismatch",
                                         "-fgnu-tm",
                                         "-fbounds-safety",
                                         "-fpreprocessed",
                                         "-frandomize-layout",
                                         "-traditional",
                                         "-imultilib",
                                         "-iwithsysroot",
                                         "-ivfsoverlay",
                                         "-specs",
                                         "--specs",
                                         "--config",
                                         "-nobuiltininc",
                                         NULL};
    static const char *const harmless[] = {"=nosys.specs", "=rdimon.specs", "=UTF-8", "=utf-8",
                                           NULL};
    return starts_with_any(flag, starts) && !g_strv_contains(harmless, strrchr(flag, '=') ?: "");
}

static bool shapes_frames(const char *flag) {
    return g_regex_match_simple("^-O|^-f(no-)?(omit-frame-pointer|stack-protector|inline|optimize-"
                                "sibling-calls|conserve-stack|sanitize=)",
                                flag, G_REGEX_RAW, 0);
}

static void keep(Flags *flags, const char *name, const char *value) {
    g_ptr_array_add(flags->kept, g_strconcat(name, value, NULL));
}

static void drop_aloud(Flags *flags, const char *name, const char *value) {
    g_ptr_array_add(flags->remarks, g_strdup_printf("the flag `%s%s` is dropped, which may change "
                                                    "what the code means",
                                                    name, value ?: ""));
}

/* Some flags would have clang rewrite the code, or read more files, when only their macros matter.
 */
static void add_macros_of(Flags *flags, const char *flag) {
    static const char *const openmp[] = {"-fopenmp", "-fopenmp=libomp", "-fopenmp=libgomp",
                                         "-qopenmp", "-fiopenmp",       NULL};
    bool is_gcc = flags->compiler && flags->compiler->family == FAMILY_GCC;
    if (g_strv_contains(openmp, flag))
        keep(flags, "-D_OPENMP=", is_gcc ? "201511" : "202011");
    else if (g_str_equal(flag, "-fno-openmp"))
        keep(flags, "-U_OPENMP", NULL);
    else if (g_str_equal(flag, "-fopenacc"))
        keep(flags, "-D_OPENACC=201711", NULL);
    else if (g_str_equal(flag, "-fplan9-extensions"))
        keep(flags, "-fms-extensions", NULL);
    if (!g_str_has_prefix(feature_of(flag), "sanitize=") || flags->keeps_code_flags)
        return;
    const char *const sanitizers[][2] = {{"address", "__SANITIZE_ADDRESS__"},
                                         {"thread", "__SANITIZE_THREAD__"}};
    bool is_on = !g_str_has_prefix(flag, "-fno-");
    for (size_t i = 0; i < G_N_ELEMENTS(sanitizers); i++) {
        if (!strstr(flag, sanitizers[i][0]) && !g_str_has_suffix(flag, "=all"))
            continue;
        if (is_gcc)
            keep(flags, is_on ? "-D" : "-U", sanitizers[i][1]);
        else
            keep(flags, is_on ? "-fsanitize=" : "-fno-sanitize=", sanitizers[i][0]);
    }
}

/* Past the driver, which would take gcc's `NAME.gch` for a precompiled header of its own. */
static void force_header(Flags *flags, const char *name, const char *header) {
    g_autofree char *flag = g_strconcat(name, header, NULL);
    if (g_ptr_array_find_with_equal_func(flags->kept, flag, g_str_equal, NULL))
        return;
    keep(flags, "-Xclang", NULL);
    keep(flags, flag, NULL);
}

static const char *header_behind(const Flags *flags, const char *precompiled) {
    return flags->precompiled ? g_hash_table_lookup(flags->precompiled, precompiled) : NULL;
}

/* gcc takes `NAME.gch` from the include path, where there need be no `NAME`. */
static void find_forced_headers(Flags *flags) {
    char **kept = (char **)flags->kept->pdata;
    for (guint i = 0; flags->precompiled && i < flags->kept->len; i++) {
        if (!g_str_has_prefix(kept[i], "-include"))
            continue;
        const char *header = NULL;
        g_autofree char *name = g_strconcat(kept[i] + strlen("-include"), ".gch", NULL);
        for (guint j = 0; !header && j <= flags->kept->len; j++) {
            if (j && !g_str_has_prefix(kept[j - 1], "-I"))
                continue;
            g_autofree char *path = path_tidy(name, j ? kept[j - 1] + 2 : flags->folder);
            header = header_behind(flags, path);
        }
        if (header && !g_file_test(kept[i] + strlen("-include"), G_FILE_TEST_EXISTS)) {
            g_free(kept[i]);
            kept[i] = g_strconcat("-include", header, NULL);
        }
    }
}

static void add_precompiled(Flags *flags, const char *path) {
    g_autofree char *stem = g_strndup(path, MAX(strlen(path), 4) - 4);
    const char *header =
        g_file_test(stem, G_FILE_TEST_IS_REGULAR) ? stem : header_behind(flags, path);
    if (header)
        force_header(flags, "-include", header);
    else
        drop_aloud(flags, "-include-pch ", path);
}

/* For Intel's compilers, `-x` may name a processor. */
static void add_language(Flags *flags, const char *value) {
    static const char *const processors[][2] = {{"Host", "native"},
                                                {"HOST", "native"},
                                                {"host", "native"},
                                                {"SSE4.2", "nehalem"},
                                                {"AVX", "sandybridge"},
                                                {"CORE-AVX2", "haswell"},
                                                {"CORE-AVX512", "skylake-avx512"}};
    static const char *const languages[] = {"c",   "objective-c", "assembler", "f77", "f95",
                                            "ada", "hip",         "none",      NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(processors); i++) {
        if (g_str_equal(value, processors[i][0])) {
            keep(flags, "-march=", processors[i][1]);
            return;
        }
    }
    if (!starts_with_any(value, languages) || g_str_has_prefix(value, "co")) {
        drop_aloud(flags, "-x", value);
        return;
    }
    g_free(flags->language);
    flags->language = g_str_equal(value, "none") ? NULL : g_strdup(value);
}

/* The kernel names a family, and `-m32` or `-m64` the member. */
static char *target_for_sparse(const char *architecture) {
    static const char *const others[][2] = {{"x86", "x86_64"},
                                            {"arm64", "aarch64"},
                                            {"riscv", "riscv64"},
                                            {"s390", "s390x"},
                                            {"loongarch", "loongarch64"}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (g_str_equal(architecture, others[i][0]))
            architecture = others[i][1];
    return g_strconcat(architecture, "-linux-gnu", g_str_equal(architecture, "arm") ? "eabi" : "",
                       NULL);
}

static void add_valued(Flags *flags, const char *name, ValueKind kind, const char *value) {
    if (!*value || kind == VALUE_UNUSED)
        return;
    bool is_path = kind >= VALUE_FOLDER && kind <= VALUE_PRECOMPILED && *value != '=';
    g_autofree char *meant = is_path                      ? path_tidy(value, flags->folder)
                             : kind == VALUE_ARCHITECTURE ? target_for_sparse(value)
                                                          : g_strdup(value);
    if (kind == VALUE_LANGUAGE)
        add_language(flags, value);
    else if (kind == VALUE_PRECOMPILED)
        add_precompiled(flags, meant);
    else if (kind == VALUE_HEADER)
        force_header(flags, name, g_file_test(meant, G_FILE_TEST_EXISTS) ? meant : value);
    else if (g_str_equal(name, "-I") && g_str_equal(value, "-"))
        drop_aloud(flags, name, value);
    else if (flags->keeps_code_flags || !g_str_has_prefix(value, "_FORTIFY_SOURCE"))
        keep(flags, name, meant);
}

bool flag_takes_next(const char *flag) {
    for (size_t i = 0; i < G_N_ELEMENTS(WITH_VALUE); i++)
        if (g_str_equal(flag, WITH_VALUE[i].name))
            return true;
    return false;
}

bool flag_is_clangs(const char *flag) {
    static const char *const starts[] = {"-Xclang", "--target=", FLAG_AS_GCC, "-nostdlibinc", NULL};
    return starts_with_any(flag, starts);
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
    else if (is_beyond_clang(words[0]))
        drop_aloud(flags, words[0], NULL);
    add_macros_of(flags, words[0]);
    /* This ABI is the one without short enums. */
    if (g_str_equal(words[0], "-mabi=aapcs-linux"))
        keep(flags, "-fno-short-enums", NULL);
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

static void keep_all(Flags *flags, const GPtrArray *list) {
    for (guint i = 0; i < list->len; i++)
        keep(flags, list->pdata[i], NULL);
}

bool flags_add(Flags *flags, const char *const *words, GError **error) {
    g_autoptr(GPtrArray) plain = g_ptr_array_new_null_terminated(32, g_free, true);
    if (!unwrap(flags->folder, words, 0, plain, error))
        return false;
    const Compiler *compiler = flags->compiler;
    if (compiler && compiler->family == FAMILY_MICROSOFT) {
        g_autoptr(GPtrArray) written = plain;
        plain = microsoft_translate((char **)written->pdata, flags->remarks);
    }
    if (compiler) {
        keep_all(flags, compiler->defaults);
        if (!g_ptr_array_find_with_equal_func(plain, "-nostdinc", g_str_equal, NULL))
            keep_all(flags, compiler->headers);
        if (compiler->assumption)
            g_ptr_array_add(flags->remarks, g_strdup(compiler->assumption));
    }
    for (guint i = 0; i < plain->len;)
        i += add_flag(flags, (char **)plain->pdata + i);
    find_forced_headers(flags);
    return true;
}

Flags flags_new(const char *folder, bool keeps_code_flags) {
    return (Flags){.kept = g_ptr_array_new_with_free_func(g_free),
                   .remarks = g_ptr_array_new_with_free_func(g_free),
                   .folder = folder,
                   .keeps_code_flags = keeps_code_flags};
}

void flags_clear(Flags *flags) {
    g_clear_pointer(&flags->kept, g_ptr_array_unref);
    g_clear_pointer(&flags->remarks, g_ptr_array_unref);
    g_clear_pointer(&flags->language, g_free);
}
