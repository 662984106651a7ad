/* What the tests of the ownership types and the collectors share. */
#ifndef TENURE_TESTS_OWN_SUPPORT_H
#define TENURE_TESTS_OWN_SUPPORT_H

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tenure.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* A seeded number below `bound`. */
static inline size_t random_below(uint64_t *seed, size_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % bound;
}

/* A value whose drop writes its letter into a log. */
typedef struct {
    char letter;
} Token;

static char drop_log[256];

static inline void token_drop(Token *token) {
    size_t length = strlen(drop_log);
    drop_log[length] = token->letter;
    drop_log[length + 1] = '\0';
}

TN_TYPE(Token, token_drop);
TN_VEC(Token);

#define assert_dropped(letters) (assert_string_equal(drop_log, letters), drop_log[0] = '\0')

/* Runs `action` in a child, which must abort with a message that contains `message`. */
static inline void assert_aborts(void (*action)(void), const char *message) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(ends[1], STDERR_FILENO);
        action();
        _exit(0);
    }
    close(ends[1]);
    char printed[2048] = "";
    FILE *stream = fdopen(ends[0], "r");
    printed[fread(printed, 1, sizeof printed - 1, stream)] = '\0';
    fclose(stream);
    int status;
    waitpid(child, &status, 0);
    if (!strstr(printed, "tenure: ") || !strstr(printed, message))
        fail_msg("expected \"%s\", got \"%s\"", message, printed);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

#endif
