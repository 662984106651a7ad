/* A mutex holds the value that it protects, which only a guard gives access to.
 *
 *     TN_MUTEX(long);
 *     tn_arc(tn_mutex_t(long)) total = tn_arc_new(tn_mutex_t(long), .value = 0);
 *     tn_locked(long) sum = tn_lock(&total->value);
 *     *sum += 1;
 *
 * The lock is held until the scope of its tn_locked variable ends. Locking it again meanwhile never
 * returns. All zero is an unlocked mutex, so a global one needs no initialiser.
 */
#ifndef TENURE_MUTEX_H
#define TENURE_MUTEX_H

#include "cell.h"

#define tn_mutex_t(T) TN_JOIN_(tn_mutex_, T)

/* Defines and describes tn_mutex_t(T). T must be described already. */
#define TN_MUTEX(T) TN_MUTEX_(T, tn_mutex_t(T))

#define tn_locked(T) __attribute__((unused, cleanup(tn_mutex_end_))) T *tn_mut
#define tn_lock(mutex)                                                                             \
    ((__typeof__((void)0, (mutex)->value) *)tn_mutex_begin_(TN_LOCKED_PART_(mutex)))

/* A pointer to an `_Atomic` field of a shared value, for <stdatomic.h>, which refuses a const one.
 */
#define tn_atomic(place)                                                                           \
    _Generic(&(place),                                                                             \
        const TN_ATOMIC_OF_(place) *: (TN_ATOMIC_OF_(place) *)&(place),                            \
        TN_ATOMIC_OF_(place) *: &(place))
#define TN_ATOMIC_OF_(place) _Atomic __typeof__((void)0, (place))

/* The lock lies just before the value, as a cell's count does. */
#define TN_MUTEX_(T, Mutex)                                                                        \
    typedef struct Mutex {                                                                         \
        TN_HIDDEN_ int32_t tn_lock_[_Alignof(T) > 4 ? _Alignof(T) / 4 : 1];                        \
        TN_GUARDED_ T value;                                                                       \
    } Mutex;                                                                                       \
    TN_DESCRIBE_(Mutex, #T, TN_KIND_CELL, 0, NULL, TN_FIELD(T, value))

#ifdef __TENURE__
#define TN_LOCKED_PART_(mutex) (mutex)
#else
#define TN_LOCKED_PART_(mutex) &(mutex)->value
#endif

enum { TN_UNLOCKED_, TN_LOCKED_, TN_AWAITED_ };

__attribute__((cold)) void tn_lock_wait_(int32_t *lock);
__attribute__((cold)) void tn_lock_wake_(int32_t *lock);

TN_ALWAYS_INLINE_ void tn_lock_take_(int32_t *lock) {
    int32_t expected = TN_UNLOCKED_;
    if (TN_UNLIKELY_(!__atomic_compare_exchange_n(lock, &expected, TN_LOCKED_, false,
                                                  __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)))
        tn_lock_wait_(lock);
}

TN_ALWAYS_INLINE_ void tn_lock_give_(int32_t *lock) {
    if (TN_UNLIKELY_(__atomic_exchange_n(lock, TN_UNLOCKED_, __ATOMIC_RELEASE) == TN_AWAITED_))
        tn_lock_wake_(lock);
}

TN_ALWAYS_INLINE_ void *tn_mut tn_mutex_begin_(const void *tn_ref value) TN_BODY_({
    tn_lock_take_(tn_cell_borrows_(value));
    return (void *)value;
})

    TN_INLINE_ void tn_mutex_end_(const void *variable) {
    void *value;
    __builtin_memcpy(&value, variable, sizeof value);
    if (value)
        tn_lock_give_(tn_cell_borrows_(value));
}

#endif
