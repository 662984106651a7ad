/* Only the start of a heap block may be released, and a local's address must not outlive it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void releases_a_literal(void) {
    char *name = "x";
    free(name); //~ invalid-free
}

void releases_the_middle(void) {
    char *name = strdup("xy");
    if (name)
        free(name + 1); //~ invalid-free
}

void releases_a_stream_as_memory(const char *path) {
    FILE *file = fopen(path, "r");
    if (file)
        free(file); //~ invalid-free
}

void releases_the_small_buffer(size_t size) {
    char small[16];
    char *buffer = size > sizeof small ? malloc(size) : small;
    free(buffer); //~ invalid-free
}

void spares_the_small_buffer(size_t size) {
    char small[16];
    char *buffer = size > sizeof small ? malloc(size) : small;
    if (buffer != small)
        free(buffer);
}

char *returns_a_local(void) {
    char name[8] = "x";
    char *start = name;
    return start; //~ dangling
}

char *returns_an_array_parameter(char name[]) { return name; }
