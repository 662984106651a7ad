/* A clock, the random numbers that every language's version uses, and one way to write a workload
 * for both tenure's collector and, with -DBOEHM, Boehm's. */
#ifndef TENURE_BENCH_WORKLOAD_H
#define TENURE_BENCH_WORKLOAD_H

#include <time.h>

#include <tenure.h>

static inline double cpu_milliseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static inline uint32_t next_random(void) {
    static uint32_t state = 2463534242;
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

#ifdef BOEHM

#include <gc.h>

/* Without interior pointers Boehm needs no byte after each object, which halves a tree's size. */
#define OPEN_HEAP()                                                                                \
    GC_set_all_interior_pointers(0);                                                               \
    GC_INIT()
#define NEW(T, ...)                                                                                \
    ({                                                                                             \
        T value = {__VA_ARGS__};                                                                   \
        bool traced = tn_type_of(T)->traits & TN_HOLDS_GC;                                         \
        (T *)__builtin_memcpy(traced ? GC_MALLOC(sizeof(T)) : GC_MALLOC_ATOMIC(sizeof(T)), &value, \
                              sizeof(T));                                                          \
    })
#define NEW_TAIL(T, count)                                                                         \
    ({                                                                                             \
        size_t length = count, size = sizeof(T) + length * sizeof((T *)0)->at[0];                  \
        bool traced = tn_type_of(T)->traits & TN_HOLDS_GC;                                         \
        T *made = traced ? GC_MALLOC(size) : __builtin_memset(GC_MALLOC_ATOMIC(size), 0, size);    \
        made->length = length;                                                                     \
        made;                                                                                      \
    })
#define SET(field, value) (*(tn_gc_slot_ *)&(field) = (value))

#else

static __attribute__((unused)) tn_gc_heap *heap;

#define OPEN_HEAP() heap = tn_gc_open((tn_gc_options){0})
#define NEW(T, ...) tn_gc_new(heap, T, __VA_ARGS__)
#define NEW_TAIL(T, count) tn_gc_new_tail(heap, T, count)
#define SET(field, value) tn_gc_set(heap, field, value)

#endif

#endif
