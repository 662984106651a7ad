/* An option starts with `/` or `-`. One that is not listed here does not change what C means. */
#include "project/microsoft.h"

#include <stdbool.h>
#include <string.h>

/* The value is joined to the name or is the next word. */
static const struct {
    const char *name, *spelling;
    bool names_windows_headers;
} WITH_VALUE[] = {
    {"D", "-D", false},
    {"U", "-U", false},
    {"I", "-I", false},
    {"FI", "-include", false},
    {"external:I", "-isystem", false},
    {"imsvc", "-isystem", true},
    {"std:", "-std=", false},
    {"clang:", "", false},
    {"-target=", "--target=", true},
    {"target", "--target=", true},
};

static const char *const WHOLE[][2] = {
    {"TC", "-xc"},
    {"TP", "-xc++"},
    {"J", "-funsigned-char"},
    {"X", "-nostdlibinc"},
    {"Zp", "-fpack-struct=1"},
    {"O1", "-Os"},
    {"O2", "-O2"},
    {"Ox", "-O2"},
    {"Od", "-O0"},
    {"MT", "-D_MT"},
    {"MD", "-D_MT -D_DLL"},
    {"MTd", "-D_MT -D_DEBUG"},
    {"MDd", "-D_MT -D_DLL -D_DEBUG"},
    {"openmp", "-fopenmp"},
    {"arch:AVX", "-mavx"},
    {"arch:AVX2", "-march=haswell"},
    {"arch:AVX512", "-march=skylake-avx512"},
};

typedef struct {
    GPtrArray *words;
    bool has_windows_headers;
} Translation;

static void add_words(GPtrArray *words, guint at, const char *text) {
    g_autofree char **parts = g_strsplit(text, " ", -1);
    for (char **part = parts; *part; part++)
        g_ptr_array_insert(words, at++, *part);
}

/* Returns how many words it took. */
static unsigned translate(Translation *out, char *const *words) {
    const char *option = words[0] + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(WITH_VALUE); i++) {
        if (!g_str_has_prefix(option, WITH_VALUE[i].name))
            continue;
        const char *value = option + strlen(WITH_VALUE[i].name);
        bool is_apart = !*value && words[1];
        char *flag = g_strconcat(WITH_VALUE[i].spelling, is_apart ? words[1] : value, NULL);
        if (*option == 'D' && flag[strcspn(flag, "=#")] == '#')
            *strchr(flag, '#') = '=';
        g_ptr_array_add(out->words, flag);
        out->has_windows_headers |= WITH_VALUE[i].names_windows_headers;
        return 1 + is_apart;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(WHOLE); i++)
        if (g_str_equal(option, WHOLE[i][0]))
            add_words(out->words, out->words->len, WHOLE[i][1]);
    if (g_str_has_prefix(option, "Zp") && g_ascii_isdigit(option[2]))
        g_ptr_array_add(out->words, g_strconcat("-fpack-struct=", option + 2, NULL));
    else if (g_str_has_prefix(option, "Tc") || g_str_has_prefix(option, "Tp"))
        g_ptr_array_add(out->words, g_strdup(option[1] == 'c' ? "-xc" : "-xc++"));
    else if (*words[0] == '-' && (*option == 'f' || *option == 'm'))
        g_ptr_array_add(out->words, g_strdup(words[0]));
    return 1;
}

GPtrArray *microsoft_translate(char *const *words, GPtrArray *remarks) {
    Translation out = {g_ptr_array_new_null_terminated(32, g_free, true), false};
    while (*words && !g_str_equal(*words, "--") && !g_str_equal(*words + !!**words, "link")) {
        bool is_source = **words == '/' && g_file_test(*words, G_FILE_TEST_IS_REGULAR);
        words += (**words == '-' || **words == '/') && !is_source ? translate(&out, words) : 1;
    }
    if (out.has_windows_headers) {
        add_words(out.words, 0, "--target=x86_64-pc-windows-msvc");
    } else {
        add_words(out.words, 0, "-fms-extensions -D_WIN32 -D_WIN64 -D_MSC_VER=1933");
        g_ptr_array_add(remarks,
                        g_strdup("the command for cl or clang-cl names no target and no `/imsvc` "
                                 "folder, so this machine's C library and type sizes are used"));
    }
    return out.words;
}
