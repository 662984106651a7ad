/* Recognises a build system by its files, and says how it writes a compilation database. */
#include "cli/advice.h"

#include "base/paths.h"
#include "project/project.h"
#include "report/display.h"

#define BEAR " (bear is in Debian's package of that name)"

typedef struct {
    const char *marker, *name, *commands;
} BuildSystem;

/* Generators come first: a project that has one often has a Makefile too. */
static const BuildSystem systems[] = {
    {"CMakeLists.txt", "CMake",
     "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && cmake --build build"},
    {"meson.build", "Meson", "meson setup build && meson compile -C build"},
    {"GNUmakefile", "make" BEAR, "make clean; bear -- make"},
    {"Makefile", "make" BEAR, "make clean; bear -- make"},
    {"makefile", "make" BEAR, "make clean; bear -- make"},
    {"configure", "configure and make" BEAR, "./configure && bear -- make"},
    {"configure.ac", "Autotools" BEAR, "autoreconf -i && ./configure && bear -- make"},
    {"build.ninja", "Ninja", "ninja && ninja -t compdb -x > compile_commands.json"},
};

static const BuildSystem *system_in(const char *folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
        g_autofree char *marker = g_build_filename(folder, systems[i].marker, NULL);
        if (g_file_test(marker, G_FILE_TEST_IS_REGULAR))
            return &systems[i];
    }
    return NULL;
}

/* The folders below the top of a build often have build files too. */
static char *as_top_of_build(const char *folder) {
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *repository = g_build_filename(folder, ".git", NULL);
    bool is_top = g_str_equal(parent, folder) || g_file_test(repository, G_FILE_TEST_EXISTS) ||
                  !system_in(parent);
    return is_top && system_in(folder) ? g_strdup(folder) : NULL;
}

static void append_word(GString *command, const char *word) {
    bool is_plain = !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./")];
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_autofree char *shown = display_string(quoted);
    g_string_append_printf(command, " %s", shown);
}

static char *advise_using(const char *database, char *const *paths) {
    g_autofree char *here = path_resolve(".");
    g_autofree char *relative = path_from(here, database);
    GString *advice = g_string_new("This project has a compilation database, which gives tenure "
                                   "the flags of each file. To use it:\n    tenure check -p");
    append_word(advice, relative);
    for (; *paths; paths++)
        append_word(advice, *paths);
    return g_string_free(advice, false);
}

char *database_advice(const Inputs *inputs) {
    g_autofree char *database = path_search_upwards(inputs->folder, project_find_database);
    if (database)
        return advise_using(database, inputs->paths);
    g_autofree char *top = path_search_upwards(inputs->folder, as_top_of_build);
    const BuildSystem *system = top ? system_in(top) : NULL;
    if (!system)
        return NULL;
    g_autofree char *shown = display_string(top);
    return g_strdup_printf("A compilation database gives tenure the flags of each file. "
                           "This project builds with %s, so in %s run:\n"
                           "    %s\n"
                           "    tenure check",
                           system->name, shown, system->commands);
}
