/* Each of these calls takes at most six integers or pointers, which both supported processors pass
 * in the same registers whatever the prototype. So one form of wrapper serves them all. */
#include "openers.h"

#include <dlfcn.h>

#include "watch.h"

typedef long Opener(long first, ...);

/* <fcntl.h> would declare some of the wrappers a second time. */
enum { DUPLICATE = 0, DUPLICATE_CLOSING_ON_EXEC = 1030 };
int dirfd(void *folder);

static void note_pair(long result, long pair) {
    for (int end = 0; end < 2 && (int)result == 0; end++)
        watch_note_descriptor(((const int *)pair)[end]);
}

#define ONE watch_note_descriptor((int)result)
#define DUPLICATED ((int)b == DUPLICATE || (int)b == DUPLICATE_CLOSING_ON_EXEC ? ONE : (void)0)

// clang-format off
#define EACH_OPENER(DO) \
    DO(open, ONE) DO(open64, ONE) DO(__open_2, ONE) DO(__open64_2, ONE) \
    DO(openat, ONE) DO(openat64, ONE) DO(__openat_2, ONE) DO(__openat64_2, ONE) \
    DO(creat, ONE) DO(creat64, ONE) DO(shm_open, ONE) DO(memfd_create, ONE) \
    DO(mkstemp, ONE) DO(mkstemp64, ONE) DO(mkostemp, ONE) DO(mkostemp64, ONE) \
    DO(dup, ONE) DO(dup2, ONE) DO(dup3, ONE) DO(fcntl, DUPLICATED) DO(fcntl64, DUPLICATED) \
    DO(socket, ONE) DO(accept, ONE) DO(accept4, ONE) DO(socketpair, note_pair(result, d)) \
    DO(pipe, note_pair(result, a)) DO(pipe2, note_pair(result, a)) \
    DO(epoll_create, ONE) DO(epoll_create1, ONE) DO(eventfd, ONE) DO(signalfd, ONE) \
    DO(timerfd_create, ONE) DO(inotify_init, ONE) DO(inotify_init1, ONE) \
    DO(opendir, watch_note_descriptor(result ? dirfd((void *)result) : -1))
// clang-format on

#define RESOLVE(name, note) next_##name = dlsym(RTLD_NEXT, #name);

#define WRAP(name, note)                                                                           \
    static Opener *next_##name;                                                                    \
    EXPORTED long wrapped_##name(long a, long b, long c, long d, long e, long f) __asm__(#name);   \
    long wrapped_##name(long a, long b, long c, long d, long e, long f) {                          \
        if (!next_##name)                                                                          \
            openers_resolve();                                                                     \
        long result = next_##name(a, b, c, d, e, f);                                               \
        note;                                                                                      \
        return result;                                                                             \
    }

EACH_OPENER(WRAP)

void openers_resolve(void) {
    EACH_OPENER(RESOLVE)
}
