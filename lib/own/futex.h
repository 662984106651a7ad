/* Sleeping on a word, and the short spin that often makes that needless. */
#ifndef TENURE_OWN_FUTEX_H
#define TENURE_OWN_FUTEX_H

#include <errno.h>
#include <linux/futex.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Taking a lock must not change errno. */
static inline void futex_call(int32_t *word, int operation, int32_t value) {
    int saved = errno;
    syscall(SYS_futex, word, operation, value, NULL);
    errno = saved;
}

/* Returns at once unless the word is `expected`, and may return for no reason. */
static inline void futex_sleep(int32_t *word, int32_t expected) {
    futex_call(word, FUTEX_WAIT_PRIVATE, expected);
}

static inline void futex_wake_one(int32_t *word) {
    futex_call(word, FUTEX_WAKE_PRIVATE, 1);
}

static inline void spin_once(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
