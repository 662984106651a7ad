/* A lock that is taken: its waiter spins for a moment, then marks it as awaited and sleeps. */
#include <tenure/mutex.h>

#include "futex.h"

enum { SPINS = 7 };

/* Each look takes the lock's cache line from its holder, so they get further and further apart. */
static bool take_by_spinning(int32_t *lock, int32_t as) {
    for (int round = 0; round < SPINS; round++) {
        int32_t state = __atomic_load_n(lock, __ATOMIC_RELAXED);
        if (state == TN_UNLOCKED_ &&
            __atomic_compare_exchange_n(lock, &state, as, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return true;
        if (state == TN_AWAITED_)
            break;
        for (int i = 0; i < 4 << round; i++)
            spin_once();
    }
    return false;
}

void tn_lock_wait_(int32_t *lock) {
    /* Once it has slept, it cannot know that no others do. */
    for (int32_t as = TN_LOCKED_; !take_by_spinning(lock, as); as = TN_AWAITED_) {
        if (__atomic_exchange_n(lock, TN_AWAITED_, __ATOMIC_ACQUIRE) == TN_UNLOCKED_)
            return;
        futex_sleep(lock, TN_AWAITED_);
    }
}

void tn_lock_wake_(int32_t *lock) {
    futex_wake_one(lock);
}
