/* What C libraries promise about failure rules some paths out. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MY_ASSERT(condition) do { if (!(condition)) return -1; } while (0)
#define MY_CHECK(condition) do { if (!(condition)) return -1; } while (0)

static int prepare(char **name, const char *path) {
    *name = strdup(path);
    if (access(path, R_OK)) {
        int cause = -errno;
        free(*name);
        return cause;
    }
    return 0;
}

void errno_is_never_zero(const char *path) {
    char *name;
    if (prepare(&name, path) == 0)
        free(name);
}

int errno_is_zero_when_cleared(const char *text) {
    char *copy = strdup(text);
    errno = 0;
    strtol(text, NULL, 10);
    int cause = errno;
    if (!cause)
        return 0; //~ leak
    free(copy);
    return cause;
}

static int start(char **name) {
    int child = fork();
    if (child == -1)
        return -1;
    *name = strdup("child");
    return child;
}

void minus_one_is_the_only_failure(void) {
    char *name;
    if (start(&name) < 0)
        return;
    free(name);
}

int assertions_hold(int size) {
    char *block = malloc(8);
    MY_ASSERT(size > 0);
    free(block);
    return 0;
}

int checks_fail(int size) {
    char *block = malloc(8);
    MY_CHECK(size > 0); //~ leak
    free(block);
    return 0;
}

void exec_returns_only_to_fail(int log, char **words) {
    if (fork() == 0) {
        close(log);
        if (execv(words[0], words) == -1)
            _exit(1);
    }
    close(log);
}

static void *resize(void *block, size_t size) {
    void *moved = realloc(block, size);
    if (!moved && size)
        abort();
    return moved;
}

void null_for_no_size_has_freed(size_t size) {
    char *block = malloc(8);
    block = resize(block, size);
    free(block);
}

struct list {
    int *at;
    size_t count;
};

static int grow(struct list *list) {
    int *moved = list->at ? realloc(list->at, list->count * 8) : malloc(8);
    if (!moved)
        return -1;
    list->at = moved;
    return 0;
}

void failed_growth_moves_nothing(struct list *list) {
    if (grow(list) < 0) {
        free(list->at);
        list->at = NULL;
    }
}

void takes_the_lowest_number(int terminal) {
    close(0);
    dup(terminal);
    close(1);
    if (open("/dev/null", O_WRONLY) < 0)
        abort();
}

int new_descriptor_is_not_the_given_one(const char *path, int given) {
    int input = path ? open(path, O_RDONLY) : given;
    if (input != given)
        close(input);
    return 0;
}

int loses_the_second_end(void) {
    int ends[2];
    if (pipe(ends) < 0)
        return -1;
    close(ends[0]);
    return 0; //~ leak
}

int asprintf(char **text, const char *format, ...);

void text_is_not_empty(const char *folder) {
    char *path;
    if (asprintf(&path, "%s/", folder) > 0)
        free(path);
}

static int is_error(size_t code) {
    return code > (size_t)-120;
}

static size_t set_up(char **table) {
    *table = malloc(8);
    return *table ? 0 : (size_t)-64;
}

void zero_is_no_large_code(void) {
    char *table;
    if (!is_error(set_up(&table)))
        free(table);
}

static int is_error_pointer(const void *pointer) {
    return (unsigned long)pointer >= (unsigned long)-4095;
}

void new_object_is_no_code(void) {
    char *table = malloc(8);
    if (!is_error_pointer(table))
        free(table);
}

int keeps_the_number_of_the_copy(int source) {
    int copy = open("/", O_RDONLY);
    if (copy < 0)
        return -1;
    copy = dup2(source, copy);
    return copy;
}

int keeps_a_descriptor_unsigned(const char *path) {
    unsigned file = open(path, O_RDONLY);
    if (file == -1)
        return -1;
    return close(file);
}
