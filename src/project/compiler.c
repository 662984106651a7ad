/* gcc installs itself as PREFIX/bin/[TARGET-]gcc and PREFIX/lib/gcc/TARGET/VERSION, and clang as
 * PREFIX/bin/clang and PREFIX/lib/clang/VERSION. */
#include "project/compiler.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/paths.h"
#include "project/job/source.h"

enum { ASSUMED_GCC = 14 };

typedef struct {
    unsigned major, minor, patch;
} Version;

typedef struct {
    Family family;
    char *driver; /* such as `gcc` or `cc` */
    char *target; /* or NULL */
    Version version;
} Name;

static void name_clear(Name *name) {
    g_clear_pointer(&name->driver, g_free);
    g_clear_pointer(&name->target, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Name, name_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(glob_t, globfree)

static Version read_version(const char *text) {
    char *rest;
    Version version = {.major = strtoul(text, &rest, 10)};
    if (*rest == '.')
        version.minor = strtoul(rest + 1, &rest, 10);
    if (*rest == '.')
        version.patch = strtoul(rest + 1, NULL, 10);
    return version;
}

static Family family_of(const char *driver) {
    if (g_str_has_suffix(driver, "cl"))
        return FAMILY_MICROSOFT;
    return strstr(driver, "clang") ? FAMILY_CLANG : *driver == 'i' ? FAMILY_INTEL : FAMILY_GCC;
}

/* Its driver is NULL when the path is not a compiler's. */
static Name read_name(const char *path) {
    g_autofree char *base = g_path_get_basename(path);
    g_autoptr(GRegex) form = g_regex_new(
        "^(?:(.+?)-){0,1}?(clang-cl|icx-cl|(?:arm)?clang(?:\\+\\+)?|g?cc|[gc]\\+\\+|c89|c99|"
        "icx|icpx|icc|cl)(?:-?([0-9][0-9.]*))?(?:-posix|-win32)?(?:\\.exe)?$",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, base, 0, &match))
        return (Name){0};
    g_autofree char *before = g_match_info_fetch(match, 1), *number = g_match_info_fetch(match, 3);
    Name name = {.driver = g_match_info_fetch(match, 2), .version = read_version(number ?: "")};
    name.family = family_of(name.driver);
    /* `musl-gcc` and `afl-gcc` are wrappers. */
    if (strchr(before, '-') || g_str_equal(before, "avr") || g_str_equal(before, "msp430"))
        name.target = g_steal_pointer(&before);
    return name;
}

/* The program without symbolic links; NULL if it is absent, or a link to a wrapper like ccache. */
static char *real_compiler(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *real = path_resolve(path);
    g_auto(Name) name = read_name(real);
    return name.driver ? g_steal_pointer(&real) : NULL;
}

static char *find_program(const char *word, const char *folder) {
    if (strchr(word, '/')) {
        g_autofree char *path = g_canonicalize_filename(word, folder);
        char *real = real_compiler(path);
        if (real || !g_file_test(path, G_FILE_TEST_EXISTS))
            return real ?: g_steal_pointer(&path);
        word = strrchr(word, '/') + 1; /* as the wrapper would */
    }
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ?: "", ":", -1);
    char *found = NULL;
    for (char **each = folders; *each && !found; each++) {
        g_autofree char *path = g_build_filename(*each, word, NULL);
        found = real_compiler(path);
    }
    return found;
}

static Version version_of_folder(const char *folder) {
    return read_version(strrchr(folder, '/') + 1);
}

/* The newest of the folders `prefix/pattern/VERSION` that has this major version, or for 0 any. */
static char *find_versioned(const char *prefix, const char *pattern, unsigned major) {
    g_autoptr(GString) full = g_string_new(NULL);
    for (; *prefix; prefix++)
        g_string_append_printf(full, "%s%c", strchr("*?[{\\", *prefix) ? "\\" : "", *prefix);
    g_string_append_printf(full, "/%s/[0-9]*/include", pattern);
    g_auto(glob_t) found = {0};
    glob(full->str, GLOB_BRACE, NULL, &found);
    char *best = NULL;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *folder = found.gl_pathv[i];
        *strrchr(folder, '/') = '\0';
        if ((!major || version_of_folder(folder).major == major) &&
            (!best || strverscmp(strrchr(folder, '/'), strrchr(best, '/')) > 0))
            best = folder;
    }
    return g_strdup(best);
}

/* Distributions name the folder after the major version alone. The program has it in full. */
static Version complete_version(Version version, const char *program) {
    g_autoptr(GMappedFile) file =
        program && !version.minor ? g_mapped_file_new(program, false, NULL) : NULL;
    const char *at = file ? g_mapped_file_get_contents(file) : NULL;
    const char *end = at ? at + g_mapped_file_get_length(file) : NULL;
    g_autofree char *start = g_strdup_printf("%u.", version.major);
    for (; at && (at = memmem(at, end - at, start, strlen(start))); at++) {
        g_autofree char *text = g_strndup(at, MIN(end - at, 12));
        if (g_regex_match_simple("^\\d+\\.[1-9]\\.\\d$", text, G_REGEX_RAW, 0))
            return read_version(text);
    }
    version.minor = version.minor || version.major < 5 ? version.minor : 1;
    return version;
}

G_GNUC_PRINTF(2, 3) static void add(GPtrArray *flags, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(flags, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static bool add_folder(GPtrArray *flags, const char *flag, char *taken) {
    g_autofree char *folder = taken;
    bool exists = g_file_test(folder, G_FILE_TEST_IS_DIR);
    if (exists)
        add(flags, "%s%s", flag, folder);
    return exists;
}

/* A toolchain keeps its C library beside its programs. */
static void add_library(Compiler *compiler, const char *prefix, const char *target) {
    if (add_folder(compiler->defaults,
                   "--sysroot=", g_build_filename(prefix, target, "sysroot", NULL)) ||
        add_folder(compiler->defaults,
                   "--sysroot=", g_build_filename(prefix, target, "libc", NULL)))
        return;
    const char *const homes[] = {"", "lib", "lib/picolibc"};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        if (!add_folder(compiler->headers, "-idirafter",
                        g_build_filename(prefix, homes[i], target, "include", NULL)))
            continue;
        if (!strstr(target, "linux"))
            add(compiler->headers, "-nostdlibinc");
        return;
    }
}

static void follow_gcc(Compiler *compiler, const Name *name, const char *program,
                       const char *prefix) {
    struct utsname host;
    uname(&host);
    g_autofree char *pattern =
        g_strconcat("{lib,lib64}/{gcc,gcc-cross}/", name->target ?: host.machine,
                    name->target ? "" : "-*linux*", NULL);
    g_autofree char *home = prefix ? find_versioned(prefix, pattern, name->version.major) : NULL;
    Version version = home ? version_of_folder(home) : name->version;
    if (!version.major) {
        version.major = ASSUMED_GCC;
        compiler->assumption = g_strdup_printf("gcc %d", ASSUMED_GCC);
    }
    version = complete_version(version, home ? program : NULL);
    add(compiler->defaults, FLAG_AS_GCC "%u.%u.%u", version.major, version.minor, version.patch);
    if (version.major >= 15 || version.major < 8)
        add(compiler->defaults, "-std=gnu%s",
            version.major >= 15  ? "2x"
            : version.major >= 5 ? "11"
                                 : "89");
    if (name->target &&
        g_regex_match_simple("^arm(?!.*linux).*-eabi", name->target, G_REGEX_RAW, 0))
        add(compiler->defaults, "-fshort-enums");
    if (home)
        add(compiler->headers, "-idirafter%s/include", home);
}

static void follow_clang(Compiler *compiler, const Name *name, const char *prefix) {
    g_autofree char *home =
        prefix ? find_versioned(prefix, "{lib,lib64}/clang", name->version.major) : NULL;
    Version version = home ? version_of_folder(home) : name->version;
    if (!version.major) {
        compiler->assumption = g_strdup("the clang that tenure is built with");
        return;
    }
    add(compiler->defaults, "-D__clang_major__=%u", version.major);
    if (version.major < 11)
        add(compiler->defaults, "-std=gnu11");
}

static bool is_for_this_machine(const char *target) {
    struct utsname host;
    uname(&host);
    return g_str_has_prefix(target, host.machine) && strstr(target, "linux");
}

static Compiler *examine(const Name *written, const char *word, const char *folder) {
    Compiler *compiler = g_new0(Compiler, 1);
    compiler->defaults = g_ptr_array_new_with_free_func(g_free);
    compiler->headers = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *program = find_program(word, folder);
    g_autofree char *prefix = program ? g_canonicalize_filename("../..", program) : NULL;
    /* `cc` is what it links to, but clang goes by the name that it was called by. */
    g_auto(Name) name = read_name(program ?: word);
    if (written->family == FAMILY_MICROSOFT || written->family == FAMILY_INTEL)
        name.family = written->family;
    if (!name.target)
        name.target = g_strdup(written->target);
    if (!name.version.major)
        name.version = written->version;
    compiler->family = name.family;

    if (name.target && (written->target || !is_for_this_machine(name.target)))
        add(compiler->defaults, "--target=%s", name.target);
    const char *installed = program && g_file_test(program, G_FILE_TEST_EXISTS) ? prefix : NULL;
    if (name.family == FAMILY_GCC) {
        follow_gcc(compiler, &name, program, installed);
    } else if (name.family == FAMILY_CLANG) {
        follow_clang(compiler, &name, installed);
    } else if (name.family == FAMILY_INTEL) {
        add(compiler->defaults, "-D__INTEL_LLVM_COMPILER=20250000");
        compiler->assumption = g_strdup("icx 2025");
    }
    if (g_str_equal(written->driver, "c89") || g_str_equal(written->driver, "c99"))
        add(compiler->defaults, "-std=%s", written->driver);
    if (prefix && name.target)
        add_library(compiler, prefix, name.target);

    g_autofree char *assumed = compiler->assumption;
    if (assumed)
        compiler->assumption = g_strdup_printf(
            "the version of `%s` is not known, so its files are read as by %s", word, assumed);
    return compiler;
}

static void compiler_free(void *data) {
    Compiler *compiler = data;
    if (!compiler)
        return;
    g_ptr_array_unref(compiler->defaults);
    g_ptr_array_unref(compiler->headers);
    g_free(compiler->assumption);
    g_free(compiler);
}

GHashTable *compilers_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, compiler_free);
}

const Compiler *compiler_named(GHashTable *compilers, const char *word, const char *folder) {
    g_autofree char *key =
        strchr(word, '/') ? g_canonicalize_filename(word, folder) : g_strdup(word);
    gpointer compiler;
    if (!g_hash_table_lookup_extended(compilers, key, NULL, &compiler)) {
        g_auto(Name) name = read_name(word);
        compiler = name.driver ? examine(&name, word, folder) : NULL;
        g_hash_table_insert(compilers, g_steal_pointer(&key), compiler);
    }
    return compiler;
}
