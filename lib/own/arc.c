/* Arc and its Weak: one atomic word, and a bias towards a thread that clones very often.
 *
 * The strong count is the shared word's plus, while BIASED, the owner's, which is then at least 1.
 * So a drop that finds the shared count above zero needs nothing else. One that finds it at zero
 * takes the bias back: it clears `owner`, has the kernel put a memory barrier into every running
 * thread, waits for the owner to be outside tn_arc_count_locally_, and merges the counts. That
 * costs microseconds, so a value earns its bias with thousands of clones and loses it for good.
 *
 * Nothing is queued for the owner: the last drop, on whichever thread, drops the value at once.
 */
#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <tenure/counts.h>
#include <tenure/scope.h>

typedef tn_arc_header_ ArcHeader;

#define STRONG TN_ARC_STRONG_
#define WEAK TN_ARC_WEAK_
#define BIASED (UINT64_C(1) << 62)
#define NEVER_BIASED_AGAIN (UINT64_C(1) << 63)

/* Half of each field's range, which leaves room for threads that add before they look. */
#define STRONG_OVERFLOW (STRONG << 31)
#define WEAK_OVERFLOW (WEAK << 29)

static pthread_mutex_t bias_lock = PTHREAD_MUTEX_INITIALIZER;
static bool can_bias;

static uint32_t strong_of(uint64_t word) {
    return (uint32_t)word;
}

static uint64_t counts_of(uint64_t word) {
    return word & ~NEVER_BIASED_AGAIN;
}

static uint64_t load_shared(const ArcHeader *header) {
    return __atomic_load_n(&header->shared, __ATOMIC_ACQUIRE);
}

static bool change_shared(ArcHeader *header, uint64_t *expected, uint64_t desired) {
    return __atomic_compare_exchange_n(&header->shared, expected, desired, true, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

static void lock_bias(void) {
    pthread_mutex_lock(&bias_lock);
}

static void unlock_bias(void) {
    pthread_mutex_unlock(&bias_lock);
}

/* Where the kernel or a sandbox refuses the barrier, every count simply stays atomic. */
static void prepare_barrier(void) {
    can_bias = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
               pthread_atfork(lock_bias, unlock_bias, unlock_bias) == 0;
}

/* Moves one of the caller's counts from the shared word to `local`. */
void tn_arc_give_bias_(const void *value) {
    ArcHeader *header = tn_arc_header_of_(value);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_barrier);
    if (!can_bias)
        return;
    lock_bias();
    if (!(load_shared(header) & (BIASED | NEVER_BIASED_AGAIN))) {
        __atomic_store_n(&header->local, 2, __ATOMIC_RELAXED);
        __atomic_fetch_add(&header->shared, BIASED - STRONG, __ATOMIC_RELEASE);
        __atomic_store_n(&header->owner, __builtin_thread_pointer(), __ATOMIC_RELAXED);
    }
    unlock_bias();
}

/* The caller holds a strong count. */
__attribute__((cold, noinline)) static void take_bias(ArcHeader *header) {
    lock_bias();
    if (load_shared(header) & BIASED) {
        uint64_t change = -BIASED;
        if (__atomic_exchange_n(&header->owner, NULL, __ATOMIC_SEQ_CST) !=
            __builtin_thread_pointer()) {
            if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
                tn_panic("membarrier, which Arc was allowed to use, now fails: %m");
            change += NEVER_BIASED_AGAIN;
        }
        uint32_t local;
        while ((local = __atomic_load_n(&header->local, __ATOMIC_ACQUIRE)) & 1)
            sched_yield();
        if (__atomic_add_fetch(&header->shared, change + local / 2 * STRONG, __ATOMIC_ACQ_REL) &
            STRONG_OVERFLOW)
            tn_count_overflow_(header + 1);
        if (change != -BIASED)
            __atomic_store_n(&header->owner, TN_ARC_ATOMIC_, __ATOMIC_RELEASE);
    }
    unlock_bias();
}

void tn_arc_release_weak_(void *value) {
    if (!value)
        return;
    ArcHeader *header = tn_arc_header_of_(value);
    if (counts_of(load_shared(header)) == WEAK ||
        counts_of(__atomic_sub_fetch(&header->shared, WEAK, __ATOMIC_ACQ_REL)) == 0)
        tn_free_prefixed_(sizeof *header, header->type, value, header->size_class);
}

void tn_arc_destroy_(void *value) {
    const tn_type *type = tn_arc_header_of_(value)->type;
    if (type->traits & TN_DROPS) {
        if (!tn_drop_enter_(tn_arc_destroy_, value, type))
            return;
        tn_type_drop(type, value);
        if (!tn_drop_leave_(tn_arc_release_weak_, value))
            return;
    }
    tn_arc_release_weak_(value);
}

/* True when that was the last strong count. */
static bool subtract_strong(ArcHeader *header) {
    uint64_t word = load_shared(header);
    for (;;) {
        if (counts_of(word) == STRONG + WEAK) {
            /* The only pointer of any kind: nobody else can be looking. */
            __atomic_store_n(&header->shared, WEAK, __ATOMIC_RELAXED);
            return true;
        }
        if (word & NEVER_BIASED_AGAIN)
            return strong_of(__atomic_sub_fetch(&header->shared, STRONG, __ATOMIC_ACQ_REL)) == 0;
        if (strong_of(word) == 0) {
            take_bias(header);
            word = load_shared(header);
        } else if (change_shared(header, &word, word - STRONG)) {
            return strong_of(word) == 1 && !(word & BIASED);
        }
    }
}

void tn_arc_release_shared_(void *value) {
    if (subtract_strong(tn_arc_header_of_(value)))
        tn_arc_destroy_(value);
}

/* The shared word, with the whole strong count in it if that could be 1. */
static uint64_t load_for_sole_owner(ArcHeader *header) {
    uint64_t word;
    while ((word = load_shared(header)) & BIASED && strong_of(word) == 0)
        take_bias(header);
    return word;
}

bool tn_arc_is_unique_(const void *value) {
    return counts_of(load_for_sole_owner(tn_arc_header_of_(value))) == STRONG + WEAK;
}

bool tn_arc_unwrap_(void *value, void *out) {
    ArcHeader *header = tn_arc_header_of_(value);
    uint64_t word;
    do {
        word = load_for_sole_owner(header);
        if (strong_of(word) != 1 || word & BIASED)
            return false;
    } while (!change_shared(header, &word, word - STRONG));
    __builtin_memcpy(out, value, header->type->size);
    tn_arc_release_weak_(value);
    return true;
}

size_t tn_arc_count_(const void *value) {
    if (!value)
        return 0;
    const ArcHeader *header = tn_arc_header_of_(value);
    uint64_t word = load_shared(header);
    size_t local = word & BIASED ? __atomic_load_n(&header->local, __ATOMIC_RELAXED) / 2 : 0;
    return strong_of(word) + local;
}

void *tn_arc_upgrade_(const void *value) {
    if (!value)
        return NULL;
    ArcHeader *header = tn_arc_header_of_(value);
    uint64_t word = load_shared(header);
    do {
        if (strong_of(word) == 0 && !(word & BIASED))
            return NULL;
        if (word & STRONG_OVERFLOW)
            tn_count_overflow_(value);
    } while (!change_shared(header, &word, word + STRONG));
    return (void *)value;
}

void *tn_arc_add_weak_(const void *value) {
    if (value && __atomic_fetch_add(&tn_arc_header_of_(value)->shared, WEAK, __ATOMIC_RELAXED) &
                     WEAK_OVERFLOW)
        tn_count_overflow_(value);
    return (void *)value;
}
