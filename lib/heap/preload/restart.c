/* Starts the program again with another LD_PRELOAD, where this one would break or miss its heap.
 *
 * It happens before any code of the program or its libraries has run, so nothing is done twice. A
 * sanitizer's runtime starts at the first call that it intercepts, strlen say, so until one is
 * ruled out there are none.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../system.h"

#define PRELOAD "LD_PRELOAD="
/* The loader reads this as one separator. What follows it is for this process, not its children. */
#define OWN_PART ": : :"

extern void cxx_new(void) __asm__("_Znwm") __attribute__((weak));
extern void cxx_set_new_handler(void) __asm__("_ZSt15set_new_handlerPFvvE") __attribute__((weak));

static Dl_info object_of(const void *address) {
    Dl_info object = {0};
    dladdr(address, &object);
    return object;
}

static bool starts_with(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix)
        text++, prefix++;
    return !*prefix;
}

static void start_again(char **argv, char **environment) {
    static char program[PATH_MAX];
    if (syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", program, sizeof program - 1) > 0)
        syscall(SYS_execve, program, argv, environment);
}

/* Overwrites tenure's libraries in the list with separators. False if it has none. */
static bool strike_out_own(char *list) {
    bool was_listed = false;
    for (char *item = list, *name = list, *next = list;; next++) {
        if (*next == '/')
            name = next + 1;
        if (*next && *next != ':' && *next != ' ')
            continue;
        if (starts_with(name, "libtenure-")) {
            was_listed = true;
            for (volatile char *letter = item; letter < next; letter++) /* not a memset */
                *letter = ':';
        }
        if (!*next)
            return was_listed;
        item = name = next + 1;
    }
}

/* jemalloc and its like define `new` too, and theirs does not call malloc. The C++ runtime's does,
 * so it is put before them. Operators that the program replaced for its own ends stay. */
static void prefer_runtime_operators(char **variable, char **argv, char **environment) {
    void *allocator = object_of(dlsym(RTLD_NEXT, "malloc")).dli_fbase;
    if (object_of(cxx_new).dli_fbase != allocator)
        return;
    const char *runtime = basename(object_of(cxx_set_new_handler).dli_fname);
    if (!strstr(runtime, ".so"))
        return;
    char setting[strlen(*variable) + sizeof OWN_PART + strlen(runtime)];
    stpcpy(stpcpy(stpcpy(setting, *variable), OWN_PART), runtime);
    char *old = *variable;
    *variable = setting;
    start_again(argv, environment);
    *variable = old;
}

static __attribute__((constructor(101))) void restart(int argc, char **argv, char **environment) {
    (void)argc;
    /* libc sets `environ` as it starts. A loader that was run by name has changed the arguments. */
    if (environ || !getauxval(AT_BASE))
        return;
    char **variable = environment;
    while (*variable && !starts_with(*variable, PRELOAD))
        variable++;
    if (!*variable)
        return;
    /* A sanitizer's runtime must come first, and frees what it allocates with its own malloc. */
    if (__sanitizer_get_allocated_size) {
        if (strike_out_own(*variable + sizeof PRELOAD - 1))
            start_again(argv, environment);
        return;
    }
    char *own_part = strstr(*variable, OWN_PART);
    if (own_part)
        *own_part = '\0';
    else if (cxx_new && cxx_set_new_handler)
        prefer_runtime_operators(variable, argv, environment);
}
