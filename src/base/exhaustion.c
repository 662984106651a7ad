/* GLib, LLVM and the C++ library each end the process in their own way when an allocation fails.
 * What they have in common is a signal while no more memory can be mapped. */
#include "base/exhaustion.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static const char *last_words;
static int last_status;

static void leave(void) {
    ssize_t written = write(STDERR_FILENO, last_words, strlen(last_words));
    (void)written;
    _exit(last_status);
}

static void on_crash(int number) {
    enum { SPARE = 64 << 20 };
    if ((errno == ENOMEM && number != SIGSEGV) ||
        mmap(NULL, SPARE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        leave();
    raise(number);
} // tenure-ignore leak: the signal ends the process

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                          gpointer data) {
    if (strstr(message, "failed to allocate") || strstr(message, "creating thread"))
        leave();
    g_log_default_handler(domain, level, message, data);
}

bool exhaustion_has_cap(void) {
    struct rlimit space, data;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY;
}

void exhaustion_watch(const char *message, int status) {
    last_words = message;
    last_status = status;
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      on_glib_error, NULL);
    const int numbers[] = {SIGABRT, SIGTRAP, SIGSEGV};
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (numbers[i] != SIGSEGV || exhaustion_has_cap()) /* a sanitizer may be watching it */
            sigaction(numbers[i], &action, NULL);
}
