/* Callers tell what a summary cannot: who owns a result, and which arguments are only lent. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void opaque_render(char **into, const char *format);
void opaque_log(void *anything);
void opaque_keep(void *anything);
void opaque_defer(void (*action)(void *), void *argument);

static char *render(const char *format) {
    char *text;
    opaque_render(&text, format);
    return text;
}

static char *describe(const char *format) {
    char *text;
    opaque_render(&text, format);
    return text;
}

void first_releases_it(void) {
    char *text = render("a");
    free(text);
}

void second_releases_it(void) {
    char *text = render("b");
    free(text);
}

size_t third_does_not(void) {
    char *text = render("c");
    return strlen(text); //~ leak
}

size_t nobody_releases_this_one(void) {
    char *text = describe("d");
    return strlen(text);
}

void lends_and_releases(void) {
    char *name = strdup("a");
    opaque_log(name);
    free(name);
}

void lends_and_releases_too(void) {
    char *name = strdup("b");
    opaque_log(name);
    free(name);
}

void lends_and_forgets(void) {
    char *name = strdup("c");
    opaque_log(name);
} //~ leak

void gives_it_away(void) {
    char *name = strdup("d");
    opaque_keep(name);
}

void takes_it_back(void) {
    char *name = strdup("e");
    opaque_defer(free, name);
    free(name);
}

void takes_it_back_too(void) {
    char *name = strdup("f");
    opaque_defer(free, name);
    free(name);
}

void leaves_it_to_the_callback(void) {
    char *name = strdup("g");
    opaque_defer(free, name);
}

/* A library's objects are known by how the program treats them. */
struct number;
struct number *number_new(void);
struct number *number_pop(void);
void number_free(struct number *number);
int number_is_zero(const struct number *number);
int number_has_failed(void);

void makes_and_frees(void) {
    struct number *one = number_new(), *other = number_pop();
    number_free(one);
    number_free(other);
}

int frees_unless_zero(void) {
    struct number *number = number_new();
    if (!number)
        return -1;
    if (number_is_zero(number))
        return 0; //~ leak
    number_free(number);
    return 1;
}

void learns_of_failure_elsewhere(void) {
    struct number *number = number_pop();
    if (number_has_failed())
        return;
    number_free(number);
}

/* What callers close only when it is no standard stream is not always theirs. */
int names_the_screen(const char *path);

static FILE *open_output(const char *path) {
    return names_the_screen(path) ? stdout : fopen(path, "w");
}

void closes_a_named_file(void) {
    FILE *output = open_output("a");
    if (output)
        fclose(output);
}

void closes_another(void) {
    FILE *output = open_output("b");
    if (output)
        fclose(output);
}

void spares_the_screen(const char *path) {
    FILE *output = open_output(path);
    if (output && !names_the_screen(path))
        fclose(output);
}

/* An object that is known by habit is released by habit too. */
char *explain(int code);
void free_explanation(void *context, const char *text);

static char *message_new(int code) {
    return explain(code);
}

static void message_free(void *context, char *message) {
    free_explanation(context, message);
}

void prints_two_messages(void *context) {
    char *first = message_new(1), *second = message_new(2);
    puts(first);
    puts(second);
    message_free(context, first);
    message_free(context, second);
}

/* A format of the library's own says which records it takes over. */
void opaque_pack(const char *format, ...);

void packs_a_copy(void) {
    struct number *number = number_new();
    opaque_pack("copy", number);
    number_free(number);
}

void packs_another_copy(void) {
    struct number *number = number_new();
    opaque_pack("copy", number);
    number_free(number);
}

void packs_the_original(void) {
    struct number *number = number_new();
    opaque_pack("take", number);
}
