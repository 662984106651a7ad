/* packages: */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <iconv.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wordexp.h>

static volatile int sink;

void fine_memory_stream(void) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    fclose(out);
    free(text);
}

void fault_memory_stream(void) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        fclose(out);
} //~ leak

void fine_in_place(void) {
    glob_t found;
    regex_t pattern;
    wordexp_t words;
    if (!glob("/", 0, NULL, &found)) {
        glob("/tmp", GLOB_APPEND, NULL, &found);
        globfree(&found);
    }
    if (!regcomp(&pattern, "a", 0))
        regfree(&pattern);
    if (!wordexp("a", &words, 0))
        wordfree(&words);
}

void fault_glob(void) {
    glob_t found;
    sink = !glob("/", 0, NULL, &found) && found.gl_pathc;
} //~ leak

void fault_pattern(void) {
    regex_t pattern;
    sink = !regcomp(&pattern, "a", 0) && regexec(&pattern, "a", 0, NULL, 0);
} //~ leak

void fault_entries(void) {
    struct dirent **entries;
    if (scandir("/", &entries, NULL, NULL) > 0)
        free(entries); //~ leak
}

void fine_scanned(void) {
    char *word;
    int number;
    if (sscanf("1 % tea", "%d %% %*[]x]%ms", &number, &word) == 2)
        free(word);
}

void fault_scanned(void) {
    char *word;
    int number;
    sink = sscanf("1 tea", "%d %m[a-z]", &number, &word) == 2 && word[0];
} //~ leak

void fault_conversion(void) {
    iconv_t conversion = iconv_open("UTF-8", "ASCII");
    sink = conversion != (iconv_t)-1;
} //~ leak

void fault_later_token(void) {
    char *copy = strdup("tea milk"), *rest;
    if (!copy)
        return;
    strtok_r(copy, " ", &rest);
    char *second = strtok_r(NULL, " ", &rest);
    free(copy);
    sink = second && second[0]; //~ use-after-free
}

void fine_mapping_is_trimmed(void) {
    char *pages = mmap(NULL, 1 << 17, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return;
    munmap(pages, 1 << 16);
    sink = pages[1 << 16];
    munmap(pages + (1 << 16), 1 << 16);
}

void fault_mapping(void) {
    char *page = mmap(NULL, 9, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        return;
    munmap(page, 9);
    sink = page[0]; //~ use-after-free
}

void fine_descriptor_is_opened_again(void) {
    int descriptor = open("/dev/null", O_WRONLY);
    if (descriptor < 0)
        return;
    close(descriptor);
    if (dup2(STDERR_FILENO, descriptor) >= 0)
        close(descriptor);
}

void fine_environment(void) {
    char text[] = "TEA=1";
    putenv(text);
    unsetenv("TEA");
}

void fault_environment(void) {
    char *text = strdup("TEA=1");
    if (!text)
        return;
    putenv(text);
    free(text); //~ use-after-free
    sink = getenv("TEA") != NULL && strlen(getenv("TEA"));
    for (char **entry = environ; *entry; entry++)
        sink = **entry;
}
