#include "ownership/naming.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* The same for both cases of a letter. */
static uint32_t letter_bit(char letter) {
    return UINT32_C(1) << (letter & 31);
}

static bool is_spelt_with(const char *word, uint32_t letters) {
    while (*word && letters & letter_bit(*word))
        word++;
    return !*word;
}

/* This runs for most calls, and `strcasestr` is slow to start. Few names have all of a word's
 * letters. */
static bool has_word(const char *name, const char *const *words) {
    uint32_t letters = 0;
    for (const char *at = name; *at; at++)
        letters |= letter_bit(*at);
    while (*words && !(is_spelt_with(*words, letters) && strcasestr(name, *words)))
        words++;
    return *words;
}

/* Short words are parts of many others: `add` of `sockaddr`, `read` of `thread`. */
static bool starts_a_word(const char *name, const char *const *words) {
    for (const char *at = name; *at; at++) {
        if (at != name && at[-1] != '_' && !(g_ascii_isupper(*at) && !g_ascii_isupper(at[1])))
            continue;
        for (const char *const *word = words; *word; word++)
            if (g_ascii_tolower(*at) == **word && !g_ascii_strncasecmp(at, *word, strlen(*word)))
                return true;
    }
    return false;
}

const char *name_within_file(const Entity *function) {
    const char *path = unit_string(function->module->unit, function->symbol->span.file);
    const char *stem = strrchr(path, '/') ? strrchr(path, '/') + 1 : path, *name = function->name;
    while (*stem && (*stem == '-' ? '_' : *stem) == *name && *name) {
        stem++;
        name++;
    }
    return *stem == '.' && *name == '_' ? name + 1 : function->name;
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

bool is_named_like_builder(const char *name) {
    return is_named_like_initialiser(name) ||
           starts_a_word(name,
                         (const char *const[]){"parse",   "read",  "load",    "open",     "connect",
                                               "fill",    "add",   "append",  "insert",   "start",
                                               "begin",   "build", "make",    "compile",  "process",
                                               "prepare", "get",   "convert", "generate", "merge",
                                               "decode",  "bind",  NULL});
}

bool is_named_like_lookup(const char *name) {
    return starts_a_word(name,
                         (const char *const[]){"find", "lookup", "iterate", "first", "peek", NULL});
}

bool is_named_like_removal(const char *name) {
    return has_word(name, (const char *const[]){"remove", "unlink", "erase", "detach", NULL}) ||
           starts_a_word(name, (const char *const[]){"del", "pop", NULL});
}

bool is_named_like_allocator(const char *name) {
    return (has_word(name, (const char *const[]){"alloc", "dup", "grow", "printf", "append",
                                                 "concat", "strcat", "join", "copy", "clone", "new",
                                                 "create", "escape", "resize", "reserve", "push",
                                                 "insert", NULL}) ||
            starts_a_word(name, (const char *const[]){"add", "init", "put", "cat", NULL})) &&
           !has_word(name, (const char *const[]){"from", "pars", "load", "open", "unescape", NULL});
}

bool is_named_like_lock(const char *name) {
    return has_word(name, (const char *const[]){"mutex_", "rwlock_", "cond_init", NULL}) &&
           !strstr(name, "try") && !strstr(name, "timed");
}

bool is_named_like_setter(const char *name) {
    const char *set = strcasestr(name, "set");
    return (set && (set == name || set[-1] == '_' || *set == 'S') &&
            !g_str_has_prefix(set + 3, "up")) ||
           has_word(name,
                    (const char *const[]){"update", "replace", "rename", "change", "reload",
                                          "reopen", "rotate", "assign", "apply", "_put", NULL});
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
