/* Recognises a build system by its files, and says how it writes a compilation database. */
#include "cli/advice.h"

#include <glib.h>

#define BEAR " (bear is in Debian's package of that name)"

/* Generators come first: a project that has one often has a Makefile too. */
static const struct {
    const char *marker, *name, *commands;
} systems[] = {
    {"CMakeLists.txt", "CMake",
     "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && cmake --build build"},
    {"meson.build", "Meson", "meson setup build && meson compile -C build"},
    {"GNUmakefile", "make" BEAR, "make clean; bear -- make"},
    {"Makefile", "make" BEAR, "make clean; bear -- make"},
    {"makefile", "make" BEAR, "make clean; bear -- make"},
    {"configure", "configure and make" BEAR, "./configure && bear -- make"},
    {"configure.ac", "Autotools" BEAR, "autoreconf -i && ./configure && bear -- make"},
    {"build.ninja", "Ninja", "ninja && ninja -t compdb > compile_commands.json"},
};

char *database_advice(const char *folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
        g_autofree char *marker = g_build_filename(folder, systems[i].marker, NULL);
        if (g_file_test(marker, G_FILE_TEST_IS_REGULAR))
            return g_strdup_printf("A compilation database gives tenure the flags of each file. "
                                   "This project builds with %s, so in %s run:\n"
                                   "    %s\n"
                                   "    tenure check",
                                   systems[i].name, folder, systems[i].commands);
    }
    return NULL;
}
