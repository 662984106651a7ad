/* The workloads of bench/containers.py, on libtenure or with -DGLIB on GHashTable. containers.rs
 * does the same. A map owns a copy of each string key. */
#include <stdlib.h>
#include <string.h>
#include <tenure.h>
#include <time.h>

enum { MAP_KEYS = 2000000, MESSAGES = 4000000, TEXT_SIZE = 16 };

#ifdef GLIB
#include <glib.h>
#define NUMBERS(map) g_autoptr(GHashTable) map = g_hash_table_new(NULL, NULL)
#define TEXTS(map)                                                                                 \
    g_autoptr(GHashTable) map = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)
#define INSERT_NUMBERS(map, key, value) g_hash_table_insert(map, (void *)(key), (void *)(value))
#define INSERT_TEXTS(map, key, value)                                                              \
    g_hash_table_insert(map, g_strdup((key).data), (void *)(value))
#define GET_NUMBERS(map, key) (uint64_t)g_hash_table_lookup(map, (void *)(key))
#define GET_TEXTS(map, key) (uint64_t)g_hash_table_lookup(map, (key).data)
#define REMOVE_NUMBERS(map, key) g_hash_table_remove(map, (void *)(key))
#define REMOVE_TEXTS(map, key) g_hash_table_remove(map, (key).data)
#else
TN_MAP(Numbers, uint64_t, uint64_t);
TN_MAP(Texts, tn_string, uint64_t);

static inline uint64_t or_zero(const uint64_t *value) {
    return value ? *value : 0;
}

#define NUMBERS(map) tn_local(Numbers) map = {0}
#define TEXTS(map) tn_local(Texts) map = {0}
#define INSERT_NUMBERS(map, key, value) tn_map_insert(Numbers, &map, key, value)
#define INSERT_TEXTS(map, key, value) tn_map_insert(Texts, &map, tn_string_from(key), value)
#define GET_NUMBERS(map, key) or_zero(tn_map_get(Numbers, &map, key))
#define GET_TEXTS(map, key) or_zero(tn_map_get(Texts, &map, key))
#define REMOVE_NUMBERS(map, key) tn_map_remove(Numbers, &map, key)
#define REMOVE_TEXTS(map, key) tn_map_remove(Texts, &map, key)
#endif

/* The second half of the keys is never inserted. */
#define EXERCISE(KIND, key_at, order)                                                              \
    for (size_t round = 0; round < rounds; round++) {                                              \
        KIND(map);                                                                                 \
        for (size_t i = 0; i < size; i++)                                                          \
            INSERT_##KIND(map, key_at(i), i + 1);                                                  \
        for (size_t i = 0; i < 2 * size; i++)                                                      \
            sum += GET_##KIND(map, key_at(order(i, 2 * size)));                                    \
        for (size_t i = 0; i < size; i++)                                                          \
            sum += REMOVE_##KIND(map, key_at(order(i, size)));                                     \
    }

static double began;

static double cpu_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void report(uint64_t checksum, size_t operations) {
    printf("%lu %f\n", checksum, (cpu_nanoseconds() - began) / (double)operations);
}

static uint64_t scattered(uint64_t i) {
    i = (i + 1) * 0xd1342543de82ef95;
    return i ^ i >> 32;
}

static void maps(const char *work, size_t size) {
    size_t rounds = (MAP_KEYS + size - 1) / size;
    uint64_t sum = 0;
    bool is_shuffled = !strcmp(work, "map-shuffled"),
         is_text = is_shuffled || !strcmp(work, "map-string");
    char(*texts)[TEXT_SIZE] = calloc(is_text ? 2 * size : 1, TEXT_SIZE);
    for (size_t i = 0; is_text && i < 2 * size; i++)
        snprintf(texts[i], TEXT_SIZE, "k%014lx", scattered(i) >> 8);
    began = cpu_nanoseconds();
#define TEXT_AT(i) ((tn_str){texts[i], strlen(texts[i])})
#define STRIDED(i) ((i) << 20)
#define IN_ORDER(i, count) (i)
#define SHUFFLED(i, count) ((i) * 7919 % (count))
    if (is_shuffled)
        EXERCISE(TEXTS, TEXT_AT, SHUFFLED)
    else if (is_text)
        EXERCISE(TEXTS, TEXT_AT, IN_ORDER)
    else if (!strcmp(work, "map-strided"))
        EXERCISE(NUMBERS, STRIDED, IN_ORDER)
    else
        EXERCISE(NUMBERS, scattered, IN_ORDER)
    report(sum, 4 * size * rounds);
    free(texts);
}

TN_MUTEX(uint64_t);
TN_CHANNEL(uint64_t);

typedef struct {
    size_t turns;
    const tn_mutex_t(uint64_t) *total;
    tn_sender_t(uint64_t) sender;
} Worker;
TN_TYPE(Worker, NULL, TN_FIELD(tn_sender_t(uint64_t), sender));
TN_THREAD(Worker);

static void add(Worker *worker) {
    for (size_t i = 0, turns = worker->turns; i < turns; i++) {
        tn_locked(uint64_t) total = tn_lock(worker->total);
        *total += i;
    }
}

static void mutex(size_t threads) {
    tn_mutex_t(uint64_t) total = {0};
    {
        tn_scope(scope);
        for (size_t i = 0; i < threads; i++)
            tn_scope_spawn(scope, Worker, add, (Worker){4 * MESSAGES / threads, &total});
    }
    report(total.value, 4 * MESSAGES);
}

static void produce(Worker *worker) {
    for (size_t i = 0; i < worker->turns; i++)
        tn_send(uint64_t, worker->sender, i);
}

/* With no sending threads, this one sends a hundred values and receives them, in turn. */
static void channel(size_t threads) {
    tn_receiver(uint64_t) receiver = tn_channel(uint64_t);
    tn_sender(uint64_t) sender = tn_sender_for(uint64_t, receiver);
    uint64_t sum = 0, number = 0;
    tn_scope(scope);
    for (size_t i = 0; i < threads; i++)
        tn_scope_spawn(scope, Worker, produce,
                       (Worker){MESSAGES / threads, .sender = tn_sender_clone(uint64_t, sender)});
    for (size_t i = 0; i < MESSAGES; i++) {
        for (size_t j = 0; !threads && i % 100 == 0 && j < 100; j++)
            tn_send(uint64_t, sender, j);
        tn_receive(uint64_t, receiver, &number);
        sum += number;
    }
    report(sum, MESSAGES);
}

int main(int argc, char **argv) {
    size_t size = strtoul(argv[argc - 1], NULL, 10);
    began = cpu_nanoseconds();
    if (!strcmp(argv[1], "mutex"))
        mutex(size);
    else if (!strcmp(argv[1], "channel"))
        channel(size);
    else
        maps(argv[1], size);
}
