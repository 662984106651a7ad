#include "signals.h"

#include <signal.h>

#include "../system.h"

/* glibc's other name for it, which is not replaced here. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

static sighandler_t stand_in;

static sighandler_t for_kernel(int number, sighandler_t handler) {
    return handler == SIG_DFL && stand_in && (number == SIGTERM || number == SIGINT) ? stand_in
                                                                                     : handler;
}

static sighandler_t for_program(sighandler_t handler) {
    return handler == stand_in ? SIG_DFL : handler;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    struct sigaction given;
    if (action) {
        given = *action;
        given.sa_handler = for_kernel(number, given.sa_handler);
    }
    int result = __sigaction(number, action ? &given : NULL, old);
    if (result == 0 && old)
        old->sa_handler = for_program(old->sa_handler);
    return result;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler) {
    return for_program(ssignal(number, for_kernel(number, handler)));
}

/* What `signal` means to a program that is compiled as strict ISO C. */
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) {
    return for_program(sysv_signal(number, for_kernel(number, handler)));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void renew_action(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0)
        sigaction(number, &action, NULL);
}

void signals_stand_in(void (*handler)(int number)) {
    stand_in = handler;
    renew_action(SIGTERM);
    renew_action(SIGINT);
}

void signals_die_of(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    ssignal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}
