#include "idioms.h"
#include <stdio.h>
#include <string.h>

char *rendered(int n) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out, "%d", n);
    fclose(out);
    return text;
}

int first_of(const char *path) {
    FILE *in = strcmp(path, "-") ? fopen(path, "r") : stdin;
    if (!in)
        return -1;
    int c = fgetc(in);
    if (in != stdin)
        fclose(in);
    return c;
}

int first_by_name(const char *path) {
    FILE *in = stdin;
    if (strcmp(path, "-") != 0 && !(in = fopen(path, "r")))
        return -1;
    int c = fgetc(in);
    if (strcmp(path, "-") != 0)
        fclose(in);
    return c;
}
