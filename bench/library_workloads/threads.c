/* Many threads' use of malloc: handing blocks on, ending early, and sleeping. */
#include "harness.h"
#include "queue.h"

enum { LARGE_STEPS = 300000 };

static void *use_large_blocks(void *number) {
    uint64_t random = seed_of((uintptr_t)number);
    for (int step = 0; step < LARGE_STEPS; step++)
        free(new_block(300000 + random_below(&random, 700000)));
    return NULL;
}

static long large_threads(void) {
    run_threads(4, use_large_blocks);
    return 4 * LARGE_STEPS;
}

enum { PARCELS = 3000 };
static Queue queue = EMPTY_QUEUE;
static struct Parcel {
    int blocks, low, high;
} parcel;

static void *produce_or_consume(void *number) {
    uint64_t random = seed_of((uintptr_t)number);
    for (int round = 0; round < PARCELS; round++) {
        if ((uintptr_t)number % 2) {
            void **blocks = malloc(parcel.blocks * sizeof *blocks);
            for (int index = 0; index < parcel.blocks; index++)
                blocks[index] = new_block(random_size(&random, parcel.low, parcel.high));
            queue_put(&queue, blocks);
        } else {
            void **blocks = queue_take(&queue);
            for (int index = 0; index < parcel.blocks; index++)
                free(blocks[index]);
            free(blocks);
        }
    }
    return NULL;
}

/* Two threads allocate, and two others free. */
static long hand_on(struct Parcel shape) {
    parcel = shape;
    run_threads(4, produce_or_consume);
    return 2L * PARCELS * shape.blocks;
}

static long hand_on_small(void) {
    return hand_on((struct Parcel){512, 4, 9});
}

static long hand_on_buffers(void) {
    return hand_on((struct Parcel){64, 12, 17});
}

enum { HEIRS = 8, INHERITED = 5000, HEIR_STEPS = 20000 };

static void *replace_inherited(void *number) {
    static void *all_blocks[HEIRS][INHERITED];
    static uint64_t seeds[HEIRS];
    uintptr_t self = (uintptr_t)number;
    uint64_t random = seeds[self] ?: seed_of(self);
    for (int step = 0; step < HEIR_STEPS; step++) {
        void **block = &all_blocks[self][random_below(&random, INHERITED)];
        free(*block);
        *block = new_block(8 + random_below(&random, 992));
    }
    seeds[self] = random;
    return NULL;
}

/* Larson and Krishnan's server: each thread takes over the blocks of one that has ended. */
static long larson(void) {
    enum { GENERATIONS = 25 };
    for (int generation = 0; generation < GENERATIONS; generation++)
        run_threads(HEIRS, replace_inherited);
    return GENERATIONS * HEIRS * HEIR_STEPS;
}

static void *work_briefly(void *number) {
    replace_blocks(seed_of((uintptr_t)number), 50, 100, 4, 14, new_block);
    return NULL;
}

static long short_threads(void) {
    enum { ROUNDS = 500, THREADS = 4 };
    for (int round = 0; round < ROUNDS; round++)
        run_threads(THREADS, work_briefly);
    return ROUNDS * THREADS;
}

static pthread_barrier_t all_done;

static long run_together(unsigned threads, void *(*work)(void *number)) {
    pthread_barrier_init(&all_done, NULL, threads);
    run_threads(threads, work);
    return threads;
}

static void *work_and_wait(void *number) {
    replace_blocks(seed_of((uintptr_t)number), 100, 8000, 4, 16, new_touched_block);
    pthread_barrier_wait(&all_done);
    return NULL;
}

static long many_threads(void) {
    return run_together(128, work_and_wait);
}

static void *serve_and_wait(void *number) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    replace_blocks(seed_of((uintptr_t)number), 300, 3000, 6, 18, new_touched_block);
    pthread_mutex_unlock(&turn);
    pthread_barrier_wait(&all_done);
    return NULL;
}

/* Each worker of a pool serves one request, frees everything, and sleeps. */
static long idle_pool(void) {
    return run_together(48, serve_and_wait);
}

int main(int argc, char **argv) {
    static const Workload table[] = {
        {"large-threads", large_threads},
        {"hand-on-small", hand_on_small},
        {"hand-on-buffers", hand_on_buffers},
        {"larson", larson},
        {"short-threads", short_threads},
        {"many-threads", many_threads},
        {"idle-pool", idle_pool},
        {0},
    };
    return run_workload(table, argv[argc > 0]);
}
