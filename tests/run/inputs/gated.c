/* gated WHAT...: does each in turn. Lines that leak are marked with the word that reaches them. */
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile held;

static void lose_list(void) {
    held = calloc(1, 40); /* lose */
    *(void **)held = malloc(50);
    held = NULL;
}

static void lose_text(void) {
    held = strdup("text"); /* text */
    held = realloc(NULL, 70);
    held = NULL;
}

static void leave_open(void) {
    int ends[2];
    close(open("/etc/passwd", O_RDONLY));
    fclose(fopen("/etc/passwd", "r"));
    open("/dev/null", O_RDONLY); /* descriptor */
    fopen("/dev/zero", "r");     /* stream */
    pipe(ends);                  /* pipe */
    close(ends[0]);
    held = opendir("/"); /* folder */
}

static void wipe_stack(void) {
    volatile char frame[16384] = {0};
}

static void *churn(void *unused) {
    for (;;)
        free(malloc(100));
}

static void raise_again(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void serve(void) {
    pthread_t thread;
    char *volatile request = malloc(300);
    pthread_create(&thread, NULL, churn, NULL);
    puts("ready");
    fflush(stdout);
    churn(request);
}

int main(int argc, char **argv) {
    struct sigaction action;
    sigaction(SIGTERM, NULL, &action);
    if (action.sa_handler != SIG_DFL || signal(SIGINT, SIG_DFL) == SIG_ERR)
        return 9;
    for (char **word = argv + 1; *word; word++) {
        if (!strcmp(*word, "lose"))
            lose_list();
        else if (!strcmp(*word, "text"))
            lose_text();
        else if (!strcmp(*word, "open"))
            leave_open();
        else if (!strcmp(*word, "handle"))
            signal(SIGTERM, raise_again);
        else if (!strcmp(*word, "serve"))
            serve();
        else if (!strcmp(*word, "fork") && fork())
            return wait(NULL) < 0;
        else if (!strcmp(*word, "_exit"))
            _exit(0);
        else if (!strcmp(*word, "kill"))
            raise(SIGKILL);
        else if (!strcmp(*word, "misuse"))
            free(*word); /* misuse */
        wipe_stack();
    }
    return 0;
}
