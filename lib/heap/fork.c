/* Holds the heap's locks across fork, so that the child never inherits one in mid-update.
 *
 * Nothing calls into this file. It defines the flag that every lock reads, and that is what draws
 * it out of a static library.
 */
#include <features.h>
#ifdef __GLIBC__
#include <sys/single_threaded.h>
#endif

#include "cache.h"
#include "outside.h"
#include "pages.h"
#include "slabs.h"

THREAD_LOCAL bool tn_system_forking;

/* In the order in which they nest. */
static void each_lock(LockAction *action) {
    tn_cache_each_lock(action);
    tn_slabs_each_lock(action);
    tn_pages_each_lock(action);
    tn_outside_each_lock(action);
}

/* A lone thread can hold a lock here only if it forks in a signal handler. Both processes then
 * finish the interrupted call when the handler returns, so waiting would be needless, and endless.
 */
static void before_fork(void) {
#ifdef __GLIBC__
    if (__libc_single_threaded)
        return;
#endif
    each_lock(lock);
    tn_system_forking = true;
}

/* The child leaves the other threads' caches alone: they may have stopped in mid-update. */
static void after_fork(void) {
    if (!tn_system_forking)
        return;
    tn_system_forking = false;
    each_lock(unlock);
}

/* The earlier this runs, the later the heap locks: after handlers that wait for other threads. */
static __attribute__((constructor(101))) void prepare_for_forks(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}

#ifdef __GLIBC__
/* glibc's lock on its list of streams, which it exports but declares nowhere. */
void _IO_list_lock(void);
void _IO_list_unlock(void);
void _IO_list_resetlock(void);

/* fork takes that lock after all handlers have run, but its holder may be waiting for a thread that
 * is allocating. So it is taken before any lock of the heap: this is the last handler registered.
 */
static __attribute__((constructor(103))) void order_fork_locks(void) {
    pthread_atfork(_IO_list_lock, _IO_list_unlock, _IO_list_resetlock);
}
#endif
