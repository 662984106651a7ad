/* The generational collector, for graphs that have no owner.
 *
 *     struct Pair { tn_gc_t(Pair) const left, right; };
 *     TN_TYPE(Pair, NULL, TN_FIELD(tn_gc_t(Pair), left), TN_FIELD(tn_gc_t(Pair), right));
 *
 *     tn_local(tn_gc_owner) heap = tn_gc_open((tn_gc_options){0});
 *     tn_gc_t(Pair) pair = tn_gc_new(heap, Pair, .left = tn_gc_new(heap, Pair));
 *     tn_gc_set(heap, pair->right, pair);
 *
 * Objects move, except those that the stack or a register points into: so locals, interior pointers
 * too, stay valid. A global or a block of another heap must hold its pointer through a handle. A
 * heap belongs to the thread that opened it, and its objects point only to each other.
 */
#ifndef TENURE_GC_H
#define TENURE_GC_H

#include <stdio.h>

#include "gc_paths.h"
#include "scope.h"

typedef struct {
    size_t limit;      /* bytes of heap; 0 for the machine's memory */
    size_t young_size; /* bytes allocated between scavenges; 0 to adapt it to the program */
    bool stress;       /* collect and verify at every allocation; or TENURE_GC=stress */
    FILE *log;         /* gets a line for each pause; or TENURE_GC=log, for standard error */
} tn_gc_options;

typedef struct {
    size_t allocated_bytes, promoted_bytes; /* since the heap was opened */
    size_t live_bytes;                      /* as the last marking found */
    size_t heap_bytes, peak_heap_bytes;
    size_t scavenges, markings, compactions, finalized;
    size_t pinned; /* objects that the stack held in the last full collection */
    size_t pauses;
    uint64_t total_pause_ns, longest_pause_ns;
} tn_gc_statistics;

/* Closes its heap when it is a tn_local or a described field. */
typedef tn_gc_heap *tn_own tn_gc_owner;

/* The try form is NULL when the addresses cannot be reserved. */
tn_gc_heap *tn_own tn_gc_open(tn_gc_options options);
tn_gc_heap *tn_own tn_gc_try_open(tn_gc_options options);

/* Runs the drop of every object that has one, and frees the heap. Its handles then give NULL. */
void tn_gc_close(tn_gc_heap *tn_own heap);

/* As tn_new, tn_box_from and tn_new_tail. They abort when a full collection leaves no room. */
#define tn_gc_new(heap, T, ...) tn_gc_from(heap, T, ((T){__VA_ARGS__}))
#define tn_gc_from(heap, T, value) TN_GC_(TN_FRESH_, TN_FRESH_, heap, T, value)
#define tn_gc_new_tail(heap, T, count, ...)                                                        \
    TN_GC_TAIL_(TN_FRESH_, TN_FRESH_, TN_FRESH_, heap, T, true, count, ((T){__VA_ARGS__}))

/* These give NULL instead, without evaluating the initialisers. The heap stays usable. */
#define tn_gc_try_new(heap, T, ...) tn_gc_try_from(heap, T, ((T){__VA_ARGS__}))
#define tn_gc_try_from(heap, T, value) TN_GC_TRY_(TN_FRESH_, TN_FRESH_, heap, T, value)
#define tn_gc_try_new_tail(heap, T, count, ...)                                                    \
    TN_GC_TAIL_(TN_FRESH_, TN_FRESH_, TN_FRESH_, heap, T, false, count, ((T){__VA_ARGS__}))

/* Stores into a collected pointer field, which is const so that there is no other way. */
#define tn_gc_set(heap, field, value) TN_GC_SET_(TN_FRESH_, heap, field, value)

/* Handles may be kept anywhere. A root keeps its object alive; a pin also keeps it where it is; a
 * weak handle does neither, and gives NULL once its object is unreachable. Each is an owner of type
 * tn_handle_t(T). */
#define tn_handle(T) tn_local(tn_handle_t(T))
#define tn_gc_root(heap, T, object) TN_GC_HANDLE_(heap, T, object, TN_GC_ROOT_)
#define tn_gc_pin(heap, T, object) TN_GC_HANDLE_(heap, T, object, TN_GC_PIN_)
#define tn_gc_weak(heap, T, object) TN_GC_HANDLE_(heap, T, object, TN_GC_WEAK_)

/* A handle's object, where it is now. */
#define tn_gc_get(handle) ((__typeof__((handle)->tn_is_a_handle[0]))tn_gc_handle_get_(handle))

/* Collects everything now, and runs the drops of what died. */
void tn_gc_collect(tn_gc_heap *heap);

/* The same, then moves objects out of sparse blocks and gives the free ones back to the system. */
void tn_gc_compact(tn_gc_heap *heap);

/* Aborts, naming type and field, if a field holds a pointer that is not an object of this heap or
 * was stored without the barrier. */
void tn_gc_verify(tn_gc_heap *heap);

tn_gc_statistics tn_gc_stats(const tn_gc_heap *heap);

#define TN_DEFINE_COLLECTED_(T)                                                                    \
    __extension__ struct tn_handle_##T {                                                           \
        tn_gc_##T tn_is_a_handle[0];                                                               \
    };                                                                                             \
    TN_OWNER_(tn_gc_##T, TN_KIND_GC, tn_type_##T, (void)tn_old_)                                   \
    TN_OWNER_(tn_handle_##T, TN_KIND_OPAQUE, NULL, tn_gc_handle_drop_(tn_old_))

/* The value comes first: what it points to is then held by the stack, so it stays put, and the new
 * object needs no barrier unless it is one of the few that are born old. */
#define TN_GC_(p, h, heap, T, value)                                                               \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        tn_gc_heap *h = heap;                                                                      \
        T TN_JOIN_(p, _value) = value;                                                             \
        T *p = (T *)tn_gc_allocate_(h, tn_type_of(T), sizeof(T), true);                            \
        TN_STORE_(T, p, TN_JOIN_(p, _value));                                                      \
        if (!tn_gc_is_ordinary_(sizeof(T), _Alignof(T)) || TN_TRAITS_(T) & TN_DROPS)               \
            tn_gc_adopt_(h, p);                                                                    \
        p;                                                                                         \
    })

/* Here the object comes first, and may be old by the time its value has been evaluated. */
#define TN_GC_EMPLACE_(p, h, T, size, must_succeed, value, finish)                                 \
    TN_EMPLACE_(p, T, tn_gc_allocate_zeroed_(h, tn_type_of(T), size, must_succeed), value, finish; \
                if (TN_TRAITS_(T) & TN_DROPS ||                                                    \
                    (TN_TRAITS_(T) & TN_HOLDS_GC && !tn_gc_is_young_(h, p))) tn_gc_adopt_(h, p))

#define TN_GC_TRY_(p, h, heap, T, value)                                                           \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        tn_gc_heap *h = heap;                                                                      \
        TN_GC_EMPLACE_(p, h, T, sizeof(T), false, value, )                                         \
        p;                                                                                         \
    })

#define TN_GC_TAIL_(p, h, n, heap, T, must_succeed, count, value)                                  \
    __extension__({                                                                                \
        TN_REQUIRE_TAIL_(T);                                                                       \
        tn_gc_heap *h = heap;                                                                      \
        size_t n = count;                                                                          \
        TN_GC_EMPLACE_(p, h, T, tn_type_size_with_tail(tn_type_of(T), n), must_succeed, value,     \
                       tn_type_begin_tail_(tn_type_of(T), p, n))                                   \
        p;                                                                                         \
    })

#define TN_GC_SET_(fresh, heap, field, value)                                                      \
    __extension__({                                                                                \
        _Static_assert(TN_HAS_TYPE_(value, __typeof__(field)) || TN_HAS_TYPE_(value, void *),      \
                       #value " does not have the type of " #field);                               \
        __typeof__(&*(field)) fresh = value;                                                       \
        tn_gc_store(heap, (void *)&(field), fresh);                                                \
    })

#define TN_GC_HANDLE_(heap, T, object, strength)                                                   \
    __extension__({                                                                                \
        _Static_assert(TN_HAS_TYPE_(object, T *), #object " must be a collected " #T);             \
        (tn_handle_t(T))tn_gc_handle_new_(heap, object, strength);                                 \
    })

#endif
