/* Arcs that one thread uses, that many use, and that change hands. arcs.rs does the same in Rust.
 */
#include <tenure.h>

#include "harness.h"

enum { CLONES = 10000000 };

static tn_arc_t(long) shared;

static inline long clone_and_drop(tn_arc_t(long) arc, long times) {
    for (long time = 0; time < times; time++)
        tn_release((tn_arc_t(long))use((void *)tn_clone(arc)));
    return times;
}

/* The thread that started it has made the clone that it drops last. */
static void *hammer(void *unused) {
    clone_and_drop(shared, CLONES);
    tn_release(shared);
    return unused;
}

static void hammer_on_threads(size_t threads) {
    for (size_t thread = 0; thread < threads; thread++)
        use((void *)tn_clone(shared));
    run_threads(threads, hammer);
}

static long contended(void) {
    shared = tn_arc_new(long, 1);
    hammer_on_threads(4);
    return 4L * CLONES;
}

static long one_thread(void) {
    return clone_and_drop(tn_arc_new(long, 1), 2L * CLONES);
}

static long after_sharing(void) {
    shared = tn_arc_new(long, 1);
    clone_and_drop(shared, 8000);
    hammer_on_threads(1);
    return CLONES + clone_and_drop(shared, 2L * CLONES);
}

enum { VALUES = 1250, WARMING_CLONES = 4400 };
static tn_arc_t(long) values[VALUES];

static void *drop_values(void *unused) {
    for (int index = 0; index < VALUES; index++)
        tn_release(values[index]);
    return unused;
}

/* The worst case: each value is cloned just enough to be biased, then dropped by another thread. */
static long warm_hand_off(void) {
    for (int index = 0; index < VALUES; index++)
        clone_and_drop(values[index] = tn_arc_new(long, index), WARMING_CLONES);
    run_threads(1, drop_values);
    return VALUES * WARMING_CLONES;
}

int main(int argc, char **argv) {
    static const Workload table[] = {
        {"arc-contended", contended},
        {"arc-one-thread", one_thread},
        {"arc-after-sharing", after_sharing},
        {"arc-warm-hand-off", warm_hand_off},
        {0},
    };
    return run_workload(table, argv[argc > 0]);
}
