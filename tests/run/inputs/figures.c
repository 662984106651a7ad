/* A known peak, stack depth and remainder. The argument says how to end. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *blocks[1000];

static void go_deep(void) {
    volatile char frame[1000000];
    frame[0] = 1;
}

int main(int argc, char **argv) {
    for (int index = 0; index < 1000; index++)
        blocks[index] = malloc(900);
    for (int index = 10; index < 1000; index++)
        free(blocks[index]);
    blocks[0] = realloc(blocks[0], 5000);
    go_deep();
    if (!strcmp(argv[1], "fork") && !fork()) {
        blocks[10] = malloc(2000000);
        exit(0);
    }
    wait(NULL);
    if (!strcmp(argv[1], "kill"))
        raise(SIGKILL);
    if (!strcmp(argv[1], "_exit"))
        _exit(0);
    return 0;
}
