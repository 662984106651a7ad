/* What the heap asks of the system: mappings, locks, and a way to stop. None of it allocates. */
#ifndef TENURE_HEAP_SYSTEM_H
#define TENURE_HEAP_SYSTEM_H

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every sanitizer that replaces malloc defines this. */
extern size_t __sanitizer_get_allocated_size(const volatile void *block) __attribute__((weak));

#pragma GCC visibility push(hidden)

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define EXPORTED __attribute__((visibility("default")))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define HUGE_PAGE_SIZE (2 * MIB)

/* Test builds check the invariants of the heap and the collectors; others only compile them. */
#ifdef TN_ASSERT_INVARIANTS
#define INVARIANTS_ASSERTED true
#else
#define INVARIANTS_ASSERTED false
#endif

#define INVARIANT(condition)                                                                       \
    (INVARIANTS_ASSERTED && !(condition)                                                           \
         ? tn_system_abort("%s:%d: broken invariant: %s", __FILE__, __LINE__, #condition)          \
         : (void)0)

static inline size_t round_up(size_t size, size_t power_of_two) {
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline bool is_power_of_two(size_t number) {
    return number && !(number & (number - 1));
}

static inline void restore_errno(const int *saved) {
    errno = *saved;
}

#define KEEP_ERRNO __attribute__((cleanup(restore_errno), unused)) const int saved_errno = errno

/* Zeroed memory, or NULL. These calls leave errno alone, as free must. */
void *tn_system_map(size_t size);
/* Fails rather than replace what is already there. */
bool tn_system_map_at(uintptr_t address, size_t size);
void *tn_system_remap(void *start, size_t old_size, size_t size);
void tn_system_unmap(void *start, size_t size);
/* Gives back the whole system pages within. True if they will read as zero. */
bool tn_system_discard(void *start, size_t size);
/* Of at most HUGE_PAGE_SIZE bytes. */
size_t tn_system_resident_size(void *start, size_t size);
/* Zeroes whole system pages, without making resident those that were barely used. */
void tn_system_zero(char *start, size_t size);
void tn_system_prefer_huge_pages(void *start, size_t size);
void tn_system_avoid_huge_pages(void *start, size_t size);

/* Writes "tenure: ", the message and a newline to standard error, then aborts. */
__attribute__((noreturn, cold, format(printf, 1, 2))) void tn_system_abort(const char *format, ...);

/* Set while this thread holds every lock of the heap for a fork, so that other libraries' fork
 * handlers can still allocate. */
extern THREAD_LOCAL bool tn_system_forking;

static inline void lock(pthread_mutex_t *mutex) {
    if (LIKELY(!tn_system_forking))
        pthread_mutex_lock(mutex);
}

static inline void unlock(pthread_mutex_t *mutex) {
    if (LIKELY(!tn_system_forking))
        pthread_mutex_unlock(mutex);
}

/* `lock` or `unlock`, for the modules to apply to each of their locks around a fork. */
typedef void LockAction(pthread_mutex_t *mutex);

#pragma GCC visibility pop

#endif
