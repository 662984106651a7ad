/* Random operations on the heap from several threads, checked against a model of it.
 *
 * The model is a table of slots, each with the size, alignment and contents that its block must
 * have. Threads share the table, so most blocks are resized and freed by another thread than made
 * them. Overlapping blocks, lost bytes and wrong answers about what is live all show as mismatches.
 * It needs only libc, so that it can be built for another processor.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure/heap.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

enum { SLOTS = 3000, THREADS = 3, GENERATIONS = 3, CHECKED_PREFIX = 512, CHECKED_STRIDE = 4093 };

typedef struct {
    pthread_mutex_t lock;
    unsigned char *block;
    size_t size;
    unsigned char salt;
} Slot;

static Slot slots[SLOTS];
static long steps = 20000;

static size_t below(uint64_t *random, size_t bound) {
    *random = *random * 6364136223846793005 + 1442695040888963407;
    return (*random >> 33) % bound;
}

static size_t random_size(uint64_t *random) {
    size_t dice = below(random, 2000);
    size_t bits = below(random, dice < 1700 ? 10 : dice < 1990 ? 20 : 26);
    return dice % 4 ? below(random, (size_t)2 << bits) : ((size_t)1 << bits) + below(random, 3) - 1;
}

static size_t random_alignment(uint64_t *random) {
    return (size_t)1 << below(random, below(random, 20) ? 5 : 22);
}

static size_t next_offset(size_t offset) {
    return offset + (offset < CHECKED_PREFIX ? 1 : CHECKED_STRIDE);
}

static void fill(Slot *slot) {
    for (size_t offset = 0; offset < slot->size; offset = next_offset(offset))
        slot->block[offset] = slot->salt + offset;
    if (slot->size)
        slot->block[slot->size - 1] = slot->salt + slot->size - 1;
}

static void verify(const Slot *slot, size_t size) {
    for (size_t offset = 0; offset < size; offset = next_offset(offset))
        REQUIRE(slot->block[offset] == (unsigned char)(slot->salt + offset));
    if (size && size == slot->size)
        REQUIRE(slot->block[size - 1] == (unsigned char)(slot->salt + size - 1));
}

static void adopt(Slot *slot, size_t size, size_t align, uint64_t *random) {
    REQUIRE((uintptr_t)slot->block % align == 0 && (uintptr_t)slot->block % 16 == 0);
    REQUIRE(tn_usable_size(slot->block) >= size);
    slot->size = size;
    slot->salt = below(random, 256);
    fill(slot);
}

static void create(Slot *slot, uint64_t *random) {
    size_t size = random_size(random), align = random_alignment(random);
    switch (below(random, 5)) {
    case 0:
        slot->block = tn_alloc(48, 8);
        adopt(slot, 48, 8, random);
        return;
    case 1:
        slot->block = tn_alloc(300, 128);
        adopt(slot, 300, 128, random);
        return;
    case 2:
        slot->block = tn_alloc_zeroed(size, align);
        for (size_t offset = 0; offset < size; offset = next_offset(offset))
            REQUIRE(slot->block[offset] == 0);
        break;
    default:
        slot->block = tn_alloc(size, align);
    }
    adopt(slot, size, align, random);
}

static void change(Slot *slot, uint64_t *random) {
    verify(slot, slot->size);
    REQUIRE(tn_is_live(slot->block));
    if (slot->size > 1)
        REQUIRE(!tn_is_live(slot->block + 1 + below(random, slot->size - 1)));
    size_t dice = below(random, 4);
    if (dice >= 2) {
        size_t size = dice == 2 ? random_size(random) : slot->size + below(random, slot->size + 9);
        size_t align = random_alignment(random);
        REQUIRE(!tn_try_realloc(slot->block, SIZE_MAX - below(random, 5000), align));
        slot->block = tn_realloc(slot->block, size, align);
        verify(slot, size < slot->size ? size : slot->size);
        adopt(slot, size, align, random);
        return;
    }
    if (dice)
        tn_free(slot->block);
    else
        tn_free_sized(slot->block, 48, 8); /* often the wrong size, which must do no harm */
    slot->block = NULL;
}

/* More than a cache holds, so that slabs fill, empty and go back to the pages. */
static void burst(uint64_t *random) {
    size_t count = below(random, 6000), size = sizeof(void *) * (2 + below(random, 40));
    void **list = NULL;
    for (size_t index = 0; index < count; index++) {
        void **node = tn_alloc(size, 8);
        node[0] = list;
        node[1] = (void *)index;
        list = node;
    }
    while (count--) {
        void **next = list[0];
        REQUIRE(list[1] == (void *)count);
        tn_free(list);
        list = next;
    }
}

static void *work(void *seed) {
    uint64_t random = (uintptr_t)seed;
    for (long step = 0; step < steps; step++) {
        Slot *slot = &slots[below(&random, SLOTS)];
        pthread_mutex_lock(&slot->lock);
        (slot->block ? change : create)(slot, &random);
        pthread_mutex_unlock(&slot->lock);
        if (!below(&random, 1000))
            burst(&random);
        if (!below(&random, 5000))
            tn_heap_trim();
    }
    return NULL;
}

/* Arguments: the seed, and the steps of each thread. */
int main(int argc, char **argv) {
    uintptr_t seed = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    steps = argc > 2 ? strtol(argv[2], NULL, 10) : steps;
    for (size_t index = 0; index < SLOTS; index++)
        pthread_mutex_init(&slots[index].lock, NULL);
    for (uintptr_t generation = 0; generation < GENERATIONS; generation++) {
        pthread_t threads[THREADS];
        for (uintptr_t index = 0; index < THREADS; index++)
            REQUIRE(!pthread_create(&threads[index], NULL, work,
                                    (void *)((seed * GENERATIONS + generation) * THREADS + index)));
        for (size_t index = 0; index < THREADS; index++)
            pthread_join(threads[index], NULL);
    }
    for (Slot *slot = slots; slot < slots + SLOTS; slot++) {
        if (slot->block)
            verify(slot, slot->size);
        tn_free(slot->block);
        REQUIRE(!tn_is_live(slot->block));
    }
    puts("agrees with the model");
    return 0;
}
