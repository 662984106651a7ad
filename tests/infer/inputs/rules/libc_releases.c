/* What the C library releases cannot be used or released again. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void reads_after_release(void) {
    char *name = strdup("x");
    free(name);
    puts(name); //~ use-after-free
}

void reads_before_release(void) {
    char *name = strdup("x");
    puts(name);
    free(name);
}

void closes_twice(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    fclose(file);
    fclose(file); //~ double-free
}

int reads_entry_after_closing(DIR *directory) {
    struct dirent *entry = readdir(directory);
    closedir(directory);
    return entry ? entry->d_type : -1; //~ use-after-free
}

int reads_entry_before_closing(DIR *directory) {
    struct dirent *entry = readdir(directory);
    int type = entry ? entry->d_type : -1;
    closedir(directory);
    return type;
}

void releases_the_environment(void) {
    char *home = getenv("HOME");
    if (home)
        free(home); //~ invalid-free
}

void redirects_a_standard_stream(const char *path) {
    if (!freopen(path, "a", stderr))
        exit(1);
}

void reopens_and_closes(const char *path) {
    FILE *file = fopen(path, "r");
    if (file && (file = freopen(path, "w", file)))
        fclose(file);
}
