/* Loads plugins into a thread that is already running, and unloads them before it ends. */
#include <dlfcn.h>

#include "either.h"

static void *use_plugins(void *paths) {
    void *plugins[8];
    int count = 0;
    for (char **path = paths; *path; path++) {
        if (!(plugins[count] = dlopen(*path, RTLD_NOW)))
            return dlerror();
        int (*work)(void) = dlsym(plugins[count++], "work");
        REQUIRE(work() == 42);
    }
    while (count)
        dlclose(plugins[--count]);
    return NULL;
}

int main(int argc, char **argv) {
    for (int round = 0; round < 20; round++)
        REQUIRE(!in_thread(use_plugins, argv + 1));
    return fork() < 0;
}
