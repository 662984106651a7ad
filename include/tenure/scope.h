/* Scope drop, and the four ways to get a value out of a place: move, take, replace and swap.
 *
 * A place that was moved from holds zero bytes. That is the empty value of every type, as NULL is
 * of a pointer, and dropping an empty local or field does nothing.
 */
#ifndef TENURE_SCOPE_H
#define TENURE_SCOPE_H

#include "type.h"

/* Declares a local of a described type that is dropped when its scope ends, in reverse order of
 * declaration. It must be initialised, and no goto, switch or longjmp may jump over it. */
#define tn_local(T) __attribute__((unused, cleanup(TN_JOIN_(tn_drop_, T)))) T

/* Drops what `*place` holds now, and leaves it empty. */
#define tn_drop(T, place)                                                                          \
    __extension__({                                                                                \
        TN_REQUIRE_PLACE_(T, place);                                                               \
        _Static_assert(!(TN_TRAITS_(T) & TN_HOLDS_GC), "emptying a " #T " would skip tn_gc_set");  \
        TN_JOIN_(tn_drop_, T)(place);                                                              \
    })

/* The value of a variable or field, which is left empty. */
#define tn_move(lvalue) tn_take(&(lvalue))

/* The value of `*place`, which is left empty. */
#define tn_take(place) TN_TAKE_(TN_FRESH_, TN_FRESH_, place)

/* Stores `value` in `*place`, then drops the old value. `value` may be moved out of the old one. */
#define tn_replace(T, place, ...)                                                                  \
    TN_REPLACE_(TN_FRESH_, TN_FRESH_, TN_FRESH_, T, place, (__VA_ARGS__))

#define tn_swap(a, b) TN_SWAP_(TN_FRESH_, TN_FRESH_, TN_FRESH_, a, b)

/* Aligns a type or field to its own cache lines. Processors fetch lines in pairs, hence 128. */
#define TN_CACHE_PADDED __attribute__((aligned(128)))

#define TN_REQUIRE_PLACE_(T, place)                                                                \
    _Static_assert(TN_HAS_TYPE_(place, T *), #place " must be a pointer to a mutable " #T)

#define TN_TAKE_(p, old, place)                                                                    \
    __extension__({                                                                                \
        __auto_type p = (place);                                                                   \
        _Static_assert(!TN_IS_CONST_(*p), "cannot move out of a const place");                     \
        __auto_type old = *p;                                                                      \
        _Static_assert(TN_HAS_TYPE_(old, __typeof__(*p)), "cannot move an array");                 \
        (void)sizeof(*p = old); /* nor out of a struct with a const field, such as a collected     \
                                   pointer */                                                      \
        __builtin_memset((void *)p, 0, sizeof *p);                                                 \
        old;                                                                                       \
    })

#define TN_REPLACE_(p, fresh, old, T, place, value)                                                \
    __extension__({                                                                                \
        TN_REQUIRE_PLACE_(T, place);                                                               \
        T fresh = value;                                                                           \
        T *p = place;                                                                              \
        T old = *p;                                                                                \
        *p = fresh;                                                                                \
        TN_JOIN_(tn_drop_, T)(&old);                                                               \
    })

#define TN_SWAP_(p, q, old, a, b)                                                                  \
    __extension__({                                                                                \
        __auto_type p = (a);                                                                       \
        __auto_type q = (b);                                                                       \
        _Static_assert(TN_HAS_TYPE_(p, __typeof__(q)), "tn_swap needs two places of one type");    \
        __auto_type old = *p;                                                                      \
        *p = *q;                                                                                   \
        *q = old;                                                                                  \
        (void)0;                                                                                   \
    })

/* Deep drops. An owner's drop is bracketed by enter and leave. Past a fixed depth, enter refuses,
 * and lib/own/drop.c sees to the rest on a shallow stack, even when the recursion passes through
 * users' drop functions. Those see no difference: order is kept, and an owner's memory outlives
 * what it owns. */

enum { TN_DROP_DEPTH_LIMIT_ = 100 };
extern __thread unsigned tn_drop_depth_ __attribute__((tls_model("initial-exec")));

__attribute__((cold)) void tn_drop_deep_(tn_dropper retry, void *object, const tn_type *type);
__attribute__((cold)) void tn_drop_later_(tn_dropper step, void *object);

/* False when `retry(object)` has been arranged instead. */
TN_ALWAYS_INLINE_ bool tn_drop_enter_(tn_dropper retry, void *object, const tn_type *type) {
    if (TN_UNLIKELY_(tn_drop_depth_ >= TN_DROP_DEPTH_LIMIT_)) {
        tn_drop_deep_(retry, object, type);
        return false;
    }
    tn_drop_depth_++;
    return true;
}

/* True when the caller may free the object; otherwise `release(object)` has been arranged. */
TN_ALWAYS_INLINE_ bool tn_drop_leave_(tn_dropper release, void *object) {
    if (TN_UNLIKELY_(--tn_drop_depth_ >= TN_DROP_DEPTH_LIMIT_)) {
        tn_drop_later_(release, object);
        return false;
    }
    return true;
}

#endif
