#include "ownership/naming.h"

#include <string.h>

static bool has_word(const char *name, const char *const *words) {
    while (*words && !strcasestr(name, *words))
        words++;
    return *words;
}

bool is_named_like_destructor(const char *name) {
    return has_word(name, (const char *const[]){"free", "destr", "delete", "dealloc", "cleanup",
                                                "finaliz", NULL});
}

bool is_named_like_release(const char *name) {
    return is_named_like_destructor(name) ||
           (has_word(name,
                     (const char *const[]){"releas", "dispose", "unref", "decref", "close", "clean",
                                           "deinit", "fini", "discard", "done", NULL}) &&
            !strcasestr(name, "finit"));
}

bool is_named_like_finaliser(const char *name) {
    return is_named_like_release(name) ||
           has_word(name,
                    (const char *const[]){"clear", "exit", "shutdown", "term", "uninit", "teardown",
                                          "dtor", "unload", "_end", "_put", NULL});
}

bool is_named_like_initialiser(const char *name) {
    return has_word(name, (const char *const[]){"init", "new", "create", "alloc", "setup", "dup",
                                                "copy", "clone", NULL});
}

bool is_named_for_no_memory(const char *name) {
    return has_word(name, (const char *const[]){"_oom", "oom_", "nomem", "no_mem", "outofmem",
                                                "out_of_mem", "errmemory", NULL});
}

bool speaks_of_no_memory(const char *text) {
    return has_word(text, (const char *const[]){"out of mem", "no memory", "enough memory",
                                                "insufficient memory", "memory exhausted", NULL}) ||
           (strcasestr(text, "alloc") &&
            has_word(text, (const char *const[]){"fail", "cannot", "can't", "unable", "could not",
                                                 "couldn't", NULL}));
}
