/* What the workload programs share: a table of named workloads, their timing, and random numbers.
 *
 * With a workload's name, a program prints the CPU nanoseconds for one operation, its children's
 * included, and the library that malloc came from. With no argument it lists the names.
 */
#ifndef TENURE_BENCH_HARNESS_H
#define TENURE_BENCH_HARNESS_H

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* `run` gives the number of operations. A table ends with an entry that has no name. */
typedef struct {
    const char *name;
    long (*run)(void);
} Workload;

/* The compiler must take the block, and all other memory, to be read and written here. */
static inline void *use(void *block) {
    __asm__ volatile("" : "+r"(block) : : "memory");
    return block;
}

static inline uint64_t seed_of(uintptr_t thread) {
    return 0x9e3779b97f4a7c15 * (thread + 1);
}

static inline uint64_t random_word(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}

static inline size_t random_below(uint64_t *state, size_t limit) {
    return (size_t)((unsigned __int128)random_word(state) * limit >> 64);
}

/* From 2^low up to 2^high, as often in each doubling. */
static inline size_t random_size(uint64_t *state, int low, int high) {
    size_t base = (size_t)1 << (low + random_below(state, high - low));
    return base + random_below(state, base);
}

/* A new block with its first and last bytes written. */
static inline void *new_block(size_t size) {
    char *block = use(malloc(size));
    block[0] = block[size - 1] = 1;
    return block;
}

static inline void *touch_pages(void *block, size_t size) {
    char *bytes = use(block);
    for (size_t offset = 0; offset < size; offset += 4096)
        bytes[offset] = 1;
    bytes[size - 1] = 1;
    return block;
}

static inline void *new_touched_block(size_t size) {
    return touch_pages(malloc(size), size);
}

/* Replaces blocks at random, then frees them all. */
static inline long replace_blocks(uint64_t random, size_t live, long steps, int low, int high,
                                  void *(*make)(size_t size)) {
    void **blocks = calloc(live, sizeof *blocks);
    for (long step = 0; step < steps; step++) {
        size_t index = random_below(&random, live), size = random_size(&random, low, high);
        free(blocks[index]);
        blocks[index] = make(size);
    }
    for (size_t index = 0; index < live; index++)
        free(blocks[index]);
    free(blocks);
    return steps;
}

/* Each thread gets its number as the argument. */
static inline void run_threads(size_t count, void *(*work)(void *number)) {
    pthread_t threads[count];
    for (uintptr_t number = 0; number < count; number++)
        if (pthread_create(&threads[number], NULL, work, (void *)number))
            abort();
    for (size_t number = 0; number < count; number++)
        pthread_join(threads[number], NULL);
}

static inline double cpu_nanoseconds(void) {
    struct timespec own;
    struct rusage children;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    return (double)(own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) * 1e9 +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e3 +
           (double)own.tv_nsec;
}

static inline int run_workload(const Workload *table, const char *name) {
    Dl_info origin;
    if (!dladdr(dlsym(RTLD_DEFAULT, "malloc"), &origin))
        return 2;
    for (; table->name; table++) {
        if (!name) {
            puts(table->name);
        } else if (strcmp(name, table->name) == 0) {
            double start = cpu_nanoseconds();
            long operations = table->run();
            printf("%.4f %s\n", (cpu_nanoseconds() - start) / (double)operations, origin.dli_fname);
            return 0;
        }
    }
    return name ? 2 : 0;
}

#endif
