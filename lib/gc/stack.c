/* Conservative roots. Any word may be a pointer: to an object's inside, or just past its end. */
#include "stack.h"

#include <pthread.h>
#include <stdlib.h>

#include "../own/sanitizer.h"
#include "space.h"

typedef struct {
    const Heap *heap;
    bool young_only, on_valgrind;
    void *fake_stack;
    LIST(uintptr_t) addresses;
} Scan;

bool tn_stack_locate(Heap *heap) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return false;
    void *low;
    size_t size;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    heap->stack_low = (uintptr_t)low;
    heap->stack_high = (uintptr_t)low + size;
    return true;
}

static bool is_on_stack(const Heap *heap, const void *address) {
    return (uintptr_t)address >= heap->stack_low && (uintptr_t)address < heap->stack_high;
}

/* To catch uses after return, AddressSanitizer keeps locals in frames of its own. */
static void *fake_stack(void) {
    return __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
}

bool tn_stack_holds(const Heap *heap, void *address) {
    return is_on_stack(heap, address) ||
           (fake_stack() && __asan_addr_is_in_fake_stack(fake_stack(), address, NULL, NULL));
}

static void consider(Scan *scan, uintptr_t address) {
    if (scan->young_only ? is_young(scan->heap, (void *)address)
                         : heap_contains(scan->heap, (void *)address))
        tn_vec_push(&scan->addresses, address);
}

__attribute__((no_sanitize("address", "thread"))) static uintptr_t peek(const void *word) {
    return *(const volatile uintptr_t *)word;
}

static void scan_words(Scan *scan, const char *start, const char *end) {
    for (; start < end; start += WORD) {
        uintptr_t word = peek(start);
        if (UNLIKELY(scan->on_valgrind)) {
            /* Much of a stack was never written, which is not the program's fault. */
            VALGRIND_MAKE_MEM_DEFINED(&word, sizeof word);
        }
        consider(scan, word);
        consider(scan, word - 1);
    }
}

void tn_stack_end_at(Heap *heap, const void *frame) {
    if (!is_on_stack(heap, frame))
        tn_panic("a collected heap is used on another thread or stack than the one that opened it");
    heap->program_frames = frame;
}

static void scan_frames(Scan *scan) {
    const char *start = scan->heap->program_frames, *end = (char *)scan->heap->stack_high;
    scan_words(scan, start, end);
    for (; scan->fake_stack && start < end; start += WORD) {
        void *frame, *frame_end;
        if (__asan_addr_is_in_fake_stack(scan->fake_stack, (void *)peek(start), &frame, &frame_end))
            scan_words(scan, frame, frame_end);
    }
}

static int by_value(const void *a, const void *b) {
    uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

/* In order of address, each search can start from the last one's object: so a deep stack costs at
 * most one walk over the blocks it points into. */
static void *object_at(const Heap *heap, uintptr_t address, void *previous) {
    if (!previous || block_index(heap, previous) != block_index(heap, (void *)address) ||
        !header_words(*header_of(previous)))
        return tn_space_find_object(heap, address);
    uint64_t *header = header_of(previous);
    while ((uintptr_t)(header + header_words(*header)) <= address) {
        header += header_words(*header);
        if (!bits_test(heap->live, word_index(heap, header)))
            return tn_space_find_object(heap, address);
    }
    return header + 1;
}

Objects tn_stack_objects(const Heap *heap, bool young_only) {
    Scan scan = {heap, young_only, RUNNING_ON_VALGRIND, .fake_stack = fake_stack()};
    scan_frames(&scan);
    if (scan.addresses.length)
        qsort(scan.addresses.data, scan.addresses.length, sizeof(uintptr_t), by_value);
    Objects objects = {0};
    void *previous = NULL;
    tn_each(address, scan.addresses) {
        void *object = object_at(heap, *address, previous);
        if (object && object != previous)
            tn_vec_push(&objects, previous = object);
    }
    LIST_FREE(&scan.addresses);
    return objects;
}
