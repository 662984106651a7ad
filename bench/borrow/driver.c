/* Runs the generated functions under AddressSanitizer, and prints the number and fate of each that
 * does not end well. A process runs as many as it survives. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <tenure.h>
#include <unistd.h>

enum { TURNS = 6, LEAKED = 2, PANICKED = 3 };

extern void (*const functions[])(void);
size_t __sanitizer_get_current_allocated_bytes(void);

static __thread volatile size_t seen;

bool flip(void) {
    return rand() % 2;
}

int show(const char *text) {
    seen += text ? strlen(text) : 0;
    return 0;
}

int show_str(tn_str text) {
    for (size_t i = 0; i < text.length; i++)
        seen += text.data[i];
    return 0;
}

static void end_with_panic(int signal) {
    (void)signal;
    _exit(PANICKED);
}

/* What the libraries allocate once is no leak, so a turn counts only if it leaks when repeated. */
static int run(void (*function)(void)) {
    for (unsigned turn = 0; turn < TURNS; turn++) {
        int leaks = 0;
        for (size_t before; leaks < 3; leaks++) {
            before = __sanitizer_get_current_allocated_bytes();
            srand(turn);
            function();
            if (__sanitizer_get_current_allocated_bytes() <= before)
                break;
        }
        if (leaks == 3)
            return LEAKED;
    }
    return 0;
}

int main(void) {
    signal(SIGABRT, end_with_panic);
    int *at = mmap(NULL, sizeof *at, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int status; functions[*at]; *at += functions[*at] != NULL) {
        if (fork() == 0) {
            int fate = 0;
            while (functions[*at] && !(fate = run(functions[*at])))
                ++*at;
            _exit(fate);
        }
        wait(&status);
        int code = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
        if (code)
            dprintf(STDOUT_FILENO, "%d %s\n", *at,
                    code == PANICKED ? "panic"
                    : code == LEAKED ? "leak"
                                     : "fault");
    }
    _exit(0);
}
