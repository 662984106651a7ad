/* malloc in the shapes of whole programs: tables, caches, servers and storage engines. */
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"
#include "queue.h"

typedef struct Entry {
    struct Entry *next;
    uint64_t hash;
    char *name;
} Entry;

static void link_entry(Entry **buckets, size_t count, Entry *entry) {
    entry->next = buckets[entry->hash % count];
    buckets[entry->hash % count] = entry;
}

/* Chained tables of copied names, which double as they fill and are freed in bucket order. */
static long symbol_tables(void) {
    enum { TABLES = 12, NAMES = 150000 };
    static const char letters[] =
        "a_name_of_a_length_that_varies_as_those_in_programs_do_and_more_";
    uint64_t random = seed_of(0);
    for (int table = 0; table < TABLES; table++) {
        size_t count = 8;
        Entry **buckets = calloc(count, sizeof *buckets);
        for (size_t name = 0; name < NAMES; name++) {
            if (name == count) {
                Entry **wider = calloc(2 * count, sizeof *wider);
                for (size_t bucket = 0; bucket < count; bucket++)
                    for (Entry *entry = buckets[bucket], *next; entry; entry = next) {
                        next = entry->next;
                        link_entry(wider, 2 * count, entry);
                    }
                free(buckets);
                buckets = wider;
                count *= 2;
            }
            Entry *entry = malloc(sizeof *entry);
            entry->hash = random_word(&random);
            entry->name = strndup(letters, random_size(&random, 2, 6));
            link_entry(buckets, count, entry);
        }
        for (size_t bucket = 0; bucket < count; bucket++)
            for (Entry *entry = buckets[bucket], *next; entry; entry = next) {
                next = entry->next;
                free(entry->name);
                free(entry);
            }
        free(buckets);
    }
    return TABLES * NAMES;
}

/* A cache of 48 MiB that evicts at random, while the usual size of its values rises and falls. */
static long drifting_cache(void) {
    enum { MOST_VALUES = 1 << 19, STEPS = 1200000, STEPS_PER_SIZE = 100000 };
    static struct {
        void *block;
        size_t size;
    } values[MOST_VALUES];
    uint64_t random = seed_of(0);
    size_t count = 0, held = 0;
    for (int step = 0; step < STEPS; step++) {
        int low = 12 - abs(step / STEPS_PER_SIZE - 6);
        size_t size = random_size(&random, low, low + 2);
        for (held += size; held > 48 * MIB || count == MOST_VALUES;) {
            size_t evicted = random_below(&random, count);
            free(values[evicted].block);
            held -= values[evicted].size;
            values[evicted] = values[--count];
        }
        values[count].block = new_touched_block(size);
        values[count++].size = size;
    }
    return STEPS;
}

/* Reads into a buffer that is ample, shrinks it to what came, and keeps that for a while. */
static long shrink_to_fit(void) {
    enum { KEPT = 4000, STEPS = 400000 };
    static void *kept[KEPT];
    uint64_t random = seed_of(0);
    for (int step = 0; step < STEPS; step++) {
        size_t size = random_size(&random, 5, 14);
        void *buffer = use(memset(malloc(step % 8 ? 64 * KIB : MIB), 1, size));
        free(kept[step % KEPT]);
        kept[step % KEPT] = realloc(buffer, size);
    }
    return STEPS;
}

/* Numerical code: each result is a zeroed array, all of which is added to. */
static long zeroed_arrays(void) {
    enum { LIVE = 6, STEPS = 6000 };
    double *arrays[LIVE] = {0};
    uint64_t random = seed_of(0);
    for (int step = 0; step < STEPS; step++) {
        size_t length = random_size(&random, 12, 19);
        double *array = use(calloc(length, sizeof *array));
        for (size_t index = 0; index < length; index += 8)
            array[index] += 1;
        free(arrays[step % LIVE]);
        arrays[step % LIVE] = use(array);
    }
    return STEPS;
}

/* A server that has built 60 MB forks for each request. The child changes a little of that. */
static long forked_workers(void) {
    enum { BLOCKS = 300000, REQUESTS = 60 };
    static void *blocks[BLOCKS];
    uint64_t random = seed_of(0);
    for (int index = 0; index < BLOCKS; index++)
        blocks[index] = new_block(random_size(&random, 5, 9));
    for (int request = 0; request < REQUESTS; request++) {
        if (!fork()) {
            random = seed_of(request);
            for (int change = 0; change < 100; change++)
                free(blocks[change * (BLOCKS / 100) + request]);
            replace_blocks(random, 500, 5000, 4, 13, new_touched_block);
            _exit(0);
        }
        int status;
        if (wait(&status) < 0 || status)
            abort();
    }
    return REQUESTS;
}

enum { BATCHES = 4000, MESSAGES = 256 };

/* One thread makes messages, the next appends to them, and the last frees them. */
static void *run_stage(void *number) {
    static Queue made = EMPTY_QUEUE, extended = EMPTY_QUEUE;
    uintptr_t stage = (uintptr_t)number;
    uint64_t random = seed_of(stage);
    for (int batch = 0; batch < BATCHES; batch++) {
        size_t **messages = stage ? queue_take(stage == 1 ? &made : &extended)
                                  : malloc(MESSAGES * sizeof *messages);
        for (int index = 0; index < MESSAGES; index++) {
            if (stage == 2) {
                free(messages[index]);
                continue;
            }
            size_t old_size = stage ? *messages[index] : 0;
            size_t size = old_size + random_size(&random, 5, 11);
            char *message = realloc(stage ? messages[index] : NULL, size);
            memset(message + old_size, 1, size - old_size);
            *(messages[index] = (size_t *)message) = size;
        }
        if (stage == 2)
            free(messages);
        else
            queue_put(stage ? &extended : &made, messages);
    }
    return NULL;
}

static long pipeline(void) {
    run_threads(3, run_stage);
    return BATCHES * MESSAGES;
}

enum { UPDATES = 1000000 };

static void *update_table(void *number) {
    enum { SLOTS = 50000 };
    static void *slots[SLOTS];
    uint64_t random = seed_of((uintptr_t)number);
    for (int update = 0; update < UPDATES; update++) {
        void *value = new_block(random_size(&random, 4, 11));
        free(__atomic_exchange_n(&slots[random_below(&random, SLOTS)], value, __ATOMIC_ACQ_REL));
    }
    return NULL;
}

/* Every thread replaces values that any other may have made. */
static long shared_table(void) {
    run_threads(4, update_table);
    return 4 * UPDATES;
}

/* A log-structured store: two runs of one level are merged into one of the next. */
static long merged_runs(void) {
    enum { LEVELS = 32, RUNS = 30000 };
    struct {
        char *bytes;
        size_t size;
    } levels[LEVELS] = {0};
    uint64_t random = seed_of(0);
    for (int run = 0; run < RUNS; run++) {
        size_t size = random_size(&random, 11, 13), level = 0;
        char *bytes = memset(malloc(size), 1, size);
        for (; levels[level].bytes; level++) {
            size_t kept = levels[level].size / 4 * 3;
            char *merged = malloc(size + kept);
            memcpy(mempcpy(merged, levels[level].bytes, kept), bytes, size);
            free(bytes);
            free(levels[level].bytes);
            levels[level].bytes = NULL;
            bytes = merged;
            size += kept;
        }
        levels[level].bytes = use(bytes);
        levels[level].size = size;
    }
    return RUNS;
}

/* Chunks aligned to their own size, as arenas and direct I/O want them. */
static long aligned_chunks(void) {
    enum { LIVE = 48, STEPS = 30000 };
    void *chunks[LIVE] = {0};
    uint64_t random = seed_of(0);
    for (int step = 0; step < STEPS; step++) {
        size_t index = random_below(&random, LIVE), size = 4 * KIB << random_below(&random, 10);
        free(chunks[index]);
        chunks[index] = touch_pages(aligned_alloc(size, size), size / 2);
    }
    return STEPS;
}

int main(int argc, char **argv) {
    static const Workload table[] = {
        {"symbol-tables", symbol_tables},   {"drifting-cache", drifting_cache},
        {"shrink-to-fit", shrink_to_fit},   {"zeroed-arrays", zeroed_arrays},
        {"forked-workers", forked_workers}, {"pipeline", pipeline},
        {"shared-table", shared_table},     {"merged-runs", merged_runs},
        {"aligned-chunks", aligned_chunks}, {0},
    };
    return run_workload(table, argv[argc > 0]);
}
