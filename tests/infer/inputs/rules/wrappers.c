/* A function that passes on a fresh object allocates; one that passes its argument on releases. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void fail(void) { abort(); }

static char *copy(const char *text) {
    char *result = strdup(text);
    if (!result)
        fail();
    return result;
}

static void discard(char *text, bool owned) {
    if (owned)
        free(text);
}

static int fill(char **out, const char *text) {
    *out = strdup(text);
    return *out ? 0 : -1;
}

static int take_unless_empty(char *text) {
    if (!*text)
        return -1;
    free(text);
    return 0;
}

void flag_keeps_it(void) {
    char *name = copy("x");
    discard(name, false);
} //~ leak

void flag_releases_it(void) {
    char *name = copy("x");
    discard(name, true);
}

int loses_what_was_filled(const char *text) {
    char *name;
    if (fill(&name, text) < 0)
        return -1;
    return *name; //~ leak
}

int releases_what_was_filled(const char *text) {
    char *name;
    if (fill(&name, text) < 0)
        return -1;
    free(name);
    return 0;
}

void releases_after_success(const char *text) {
    char *name = copy(text);
    take_unless_empty(name);
    free(name); //~ double-free
}

void releases_after_failure(const char *text) {
    char *name = copy(text);
    if (take_unless_empty(name) < 0)
        free(name);
}

void ends_the_process(bool wrong) {
    char *name = copy("x");
    if (wrong)
        fail();
    free(name);
}
