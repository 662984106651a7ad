/* Cloning and dropping counted pointers. Prints CPU nanoseconds for each clone or hand-off.
 * counted.rs does the same in Rust. */
#include <pthread.h>
#include <string.h>
#include <time.h>

#include <tenure.h>

enum { CLONES = 50 * 1000 * 1000, HAND_OFFS = 4 * 1000 * 1000, BATCH = 4096, BATCHES = 16 };

/* As Rust's black_box: the pointer is stored, and all memory may have been read and written. */
#define ESCAPE(pointer) __asm__ volatile("" : : "r"(&(pointer)) : "memory")

#define CLONE_AND_DROP(owner)                                                                      \
    for (int i = 0; i < CLONES; i++) {                                                             \
        ESCAPE(owner);                                                                             \
        __auto_type clone = tn_clone(owner);                                                       \
        ESCAPE(clone);                                                                             \
        tn_release(clone);                                                                         \
    }

static void *do_nothing(void *unused) {
    return unused;
}

/* Functions of their own, as in Rust: gcc does not align the loops of what runs once from main. */
__attribute__((noinline)) static long rc_clone(void) {
    tn_rc(long) owner = tn_rc_new(long, 1);
    CLONE_AND_DROP(owner)
    return CLONES;
}

__attribute__((noinline)) static long arc_clone_owner(void) {
    tn_arc(long) owner = tn_arc_new(long, 1);
    CLONE_AND_DROP(owner)
    return CLONES;
}

/* A ring of batches between two threads, which sleep rather than spin. */
static tn_arc_t(long) ring[BATCHES][BATCH];
static size_t filled, emptied;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void wait_until_above(const size_t *counter, size_t slack, size_t batch) {
    pthread_mutex_lock(&mutex);
    while (*counter + slack <= batch)
        pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
}

static void advance(size_t *counter) {
    pthread_mutex_lock(&mutex);
    ++*counter;
    pthread_mutex_unlock(&mutex);
    pthread_cond_signal(&changed);
}

static void *consume(void *sum) {
    for (size_t batch = 0; batch < HAND_OFFS / BATCH; batch++) {
        wait_until_above(&filled, 0, batch);
        for (size_t i = 0; i < BATCH; i++) {
            tn_arc(long) received = ring[batch % BATCHES][i];
            *(long *)sum += received->value;
        }
        advance(&emptied);
    }
    return NULL;
}

/* One thread makes each value, sends a clone and drops its own; the other reads it and drops it. */
static long arc_hand_off(void) {
    long sum = 0;
    pthread_t consumer;
    pthread_create(&consumer, NULL, consume, &sum);
    for (size_t batch = 0; batch < HAND_OFFS / BATCH; batch++) {
        wait_until_above(&emptied, BATCHES, batch);
        for (size_t i = 0; i < BATCH; i++) {
            tn_arc(long) made = tn_arc_new(long, 1);
            ring[batch % BATCHES][i] = tn_clone(made);
        }
        advance(&filled);
    }
    pthread_join(consumer, NULL);
    return sum;
}

int main(int count, char **arguments) {
    if (count != 2)
        return 2;
    /* libc has shortcuts for programs that have never had a second thread. */
    pthread_t thread;
    pthread_create(&thread, NULL, do_nothing, NULL);
    pthread_join(thread, NULL);
    clock_t start = clock();
    long operations = strcmp(arguments[1], "rc-clone") == 0          ? rc_clone()
                      : strcmp(arguments[1], "arc-clone-owner") == 0 ? arc_clone_owner()
                                                                     : arc_hand_off();
    printf("%f\n", (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / (double)operations);
    return 0;
}
