/* Rc, Arc and Weak: shared ownership by counting. An Rc stays on its thread; an Arc may cross.
 *
 *     tn_rc(Config) a = tn_rc_new(Config, .port = 80);
 *     tn_rc(Config) b = tn_clone(a);
 *     printf("%d", b->value.port);     // `value` is const: see cell.h, tn_get_mut, tn_make_mut
 *
 * Each is a pointer type of its own, so they cannot be confused with each other or with a Box.
 * Each may be NULL. Past 2^31 strong or 2^29 weak pointers to one value, the program aborts.
 */
#ifndef TENURE_RC_H
#define TENURE_RC_H

#include "counts.h"
#include "scope.h"

/* Declare pointers that are dropped when their scope ends. */
#define tn_rc(T) tn_local(tn_rc_t(T))
#define tn_weak(T) tn_local(tn_weak_t(T))
#define tn_arc(T) tn_local(tn_arc_t(T))
#define tn_arc_weak(T) tn_local(tn_arc_weak_t(T))

/* As tn_new, tn_box_from, tn_new_tail and their try forms. */
#define tn_rc_new(T, ...) tn_rc_from(T, ((T){__VA_ARGS__}))
#define tn_rc_from(T, value) TN_SHARE_(TN_FRESH_, rc, T, true, value)
#define tn_rc_try_new(T, ...) tn_rc_try_from(T, ((T){__VA_ARGS__}))
#define tn_rc_try_from(T, value) TN_SHARE_(TN_FRESH_, rc, T, false, value)
#define tn_rc_new_tail(T, count, ...)                                                              \
    TN_SHARE_TAIL_(TN_FRESH_, TN_FRESH_, rc, T, true, count, ((T){__VA_ARGS__}))
#define tn_rc_try_new_tail(T, count, ...)                                                          \
    TN_SHARE_TAIL_(TN_FRESH_, TN_FRESH_, rc, T, false, count, ((T){__VA_ARGS__}))

#define tn_arc_new(T, ...) tn_arc_from(T, ((T){__VA_ARGS__}))
#define tn_arc_from(T, value) TN_SHARE_(TN_FRESH_, arc, T, true, value)
#define tn_arc_try_new(T, ...) tn_arc_try_from(T, ((T){__VA_ARGS__}))
#define tn_arc_try_from(T, value) TN_SHARE_(TN_FRESH_, arc, T, false, value)
#define tn_arc_new_tail(T, count, ...)                                                             \
    TN_SHARE_TAIL_(TN_FRESH_, TN_FRESH_, arc, T, true, count, ((T){__VA_ARGS__}))
#define tn_arc_try_new_tail(T, count, ...)                                                         \
    TN_SHARE_TAIL_(TN_FRESH_, TN_FRESH_, arc, T, false, count, ((T){__VA_ARGS__}))

/* Another pointer of the same kind, strong or weak, to the same value. */
#define tn_clone(p)                                                                                \
    ((__typeof__(p))TN_BY_KIND_(p, tn_rc_add_, tn_arc_add_, struct tn_a_weak * : tn_rc_add_weak_,  \
                                struct tn_an_arc_weak * : tn_arc_add_weak_)(p))

/* Drops a pointer of any of the four kinds that no scope holds, such as a parameter. */
#define tn_release(p)                                                                              \
    TN_BY_KIND_(p, tn_rc_release_, tn_arc_release_, struct tn_a_weak * : tn_rc_release_weak_,      \
                struct tn_an_arc_weak * : tn_arc_release_weak_)(p)

/* A weak pointer, which does not keep the value alive. */
#define tn_downgrade(p) ((TN_COUNTERPART_(p))TN_BY_KIND_(p, tn_rc_add_weak_, tn_arc_add_weak_)(p))

/* A strong pointer from a weak one, or NULL when the value is gone. */
#define tn_upgrade(p)                                                                              \
    ((TN_COUNTERPART_(p)) _Generic(TN_KIND_OF_(p),                                                 \
         struct tn_a_weak *: tn_rc_upgrade_,                                                       \
         struct tn_an_arc_weak *: tn_arc_upgrade_)(p))

#define tn_strong_count(p) TN_BY_KIND_(p, tn_rc_count_, tn_arc_count_)(p)

/* The value as a `T *` if `*place` is the only pointer to it, weak ones included; else NULL. */
#define tn_get_mut(T, place) TN_GET_MUT_(TN_FRESH_, T, place)

/* Copy on write: if the value is shared, first makes `*place` point to `copy(&value)`, where
 * `copy` is a `T (const T *)`. */
#define tn_make_mut(T, place, copy) TN_MAKE_MUT_(TN_FRESH_, TN_FRESH_, TN_FRESH_, T, place, copy)

/* If `*place` is the only strong pointer: replaces `*out` with the value, empties `*place`, and is
 * true. Otherwise nothing changes. */
#define tn_try_unwrap(T, place, out) TN_TRY_UNWRAP_(TN_FRESH_, TN_FRESH_, TN_FRESH_, T, place, out)

/* Members that take no room carry a pointer's kind and its weak or strong counterpart. */
struct tn_an_rc;
struct tn_an_arc;
struct tn_a_weak;
struct tn_an_arc_weak;
#define TN_KIND_OF_(p) (p)->tn_is_rc_arc_or_weak[0]
#define TN_COUNTERPART_(p) __typeof__((p)->tn_counterpart_[0])
#define TN_BY_KIND_(p, for_rc, for_arc, ...)                                                       \
    _Generic(TN_KIND_OF_(p),                                                                       \
        struct tn_an_rc *: for_rc,                                                                 \
        struct tn_an_arc *: for_arc __VA_OPT__(, ) __VA_ARGS__)

#define TN_COUNTED_(Name, Kind, Counterpart, content, its_kind, target, release)                   \
    __extension__ struct Name {                                                                    \
        struct Kind *tn_is_rc_arc_or_weak[0];                                                      \
        Counterpart tn_counterpart_[0];                                                            \
        content                                                                                    \
    };                                                                                             \
    TN_OWNER_(Name, its_kind, target, release(tn_old_))

#define TN_DEFINE_COUNTED_(T)                                                                      \
    TN_COUNTED_(tn_rc_##T, tn_an_rc, tn_weak_##T, const T value;                                   \
                , TN_KIND_RC, tn_type_##T, tn_rc_release_)                                         \
    TN_COUNTED_(tn_weak_##T, tn_a_weak, tn_rc_##T, , TN_KIND_OPAQUE, NULL, tn_rc_release_weak_)    \
    TN_COUNTED_(tn_arc_##T, tn_an_arc, tn_arc_weak_##T, const T value;                             \
                , TN_KIND_OPAQUE, tn_type_##T, tn_arc_release_)                                    \
    TN_COUNTED_(tn_arc_weak_##T, tn_an_arc_weak, tn_arc_##T, , TN_KIND_OPAQUE, NULL,               \
                tn_arc_release_weak_)

#define TN_REQUIRE_rc_(T) TN_REQUIRE_UNTRACED_(T)
#define TN_REQUIRE_arc_(T)                                                                         \
    _Static_assert(!(TN_TRAITS_(T) & TN_THREAD_BOUND),                                             \
                   #T " holds an Rc, a cell or a collected pointer, which threads cannot share")
#define TN_FINISH_rc_(T, p)                                                                        \
    if (TN_TRAITS_(T) & TN_DROPS && tn_type_key_(tn_type_of(T)) & TN_KEY_COUNTED_)                 \
    tn_rc_track_(p)
#define TN_FINISH_arc_(T, p)

#define TN_SHARE_(p, kind, T, must_succeed, value)                                                 \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        TN_REQUIRE_##kind##_(T);                                                                   \
        TN_EMPLACE_(p, T, tn_##kind##_allocate_(tn_type_of(T), sizeof(T), must_succeed), value,    \
                    TN_FINISH_##kind##_(T, p))                                                     \
        (tn_##kind##_t(T)) p;                                                                      \
    })

#define TN_SHARE_TAIL_(p, n, kind, T, must_succeed, count, value)                                  \
    __extension__({                                                                                \
        TN_REQUIRE_TAIL_(T);                                                                       \
        TN_REQUIRE_##kind##_(T);                                                                   \
        size_t n = count;                                                                          \
        TN_EMPLACE_(p, T,                                                                          \
                    tn_##kind##_allocate_(tn_type_of(T), tn_type_size_with_tail(tn_type_of(T), n), \
                                          must_succeed),                                           \
                    value, tn_type_clear_tail_(tn_type_of(T), p, n);                               \
                    TN_FINISH_##kind##_(T, p))                                                     \
        (tn_##kind##_t(T)) p;                                                                      \
    })

#define TN_REQUIRE_STRONG_(T, place)                                                               \
    _Static_assert(TN_HAS_TYPE_(place, tn_rc_t(T) *) || TN_HAS_TYPE_(place, tn_arc_t(T) *),        \
                   #place " must be a pointer to an Rc or Arc of " #T)

#define TN_GET_MUT_(p, T, place)                                                                   \
    __extension__({                                                                                \
        TN_REQUIRE_STRONG_(T, place);                                                              \
        __auto_type p = *(place);                                                                  \
        p &&TN_BY_KIND_(p, tn_rc_is_unique_, tn_arc_is_unique_)(p) ? (T *)p : NULL;                \
    })

#define TN_MAKE_MUT_(p, old, fresh, T, place, copy)                                                \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        __auto_type p = (place);                                                                   \
        __auto_type old = *p;                                                                      \
        if (!tn_get_mut(T, p)) {                                                                   \
            TN_EMPLACE_(                                                                           \
                fresh, T,                                                                          \
                TN_BY_KIND_(old, tn_rc_allocate_, tn_arc_allocate_)(tn_type_of(T), sizeof(T),      \
                                                                    true),                         \
                copy(&old->value), if (TN_BY_KIND_(old, 1, 0)) { TN_FINISH_rc_(T, fresh); })       \
            *p = (__typeof__(old))fresh;                                                           \
            tn_release(old);                                                                       \
        }                                                                                          \
        (T *)*p;                                                                                   \
    })

#define TN_TRY_UNWRAP_(p, value, unwrapped, T, place, out)                                         \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        TN_REQUIRE_STRONG_(T, place);                                                              \
        __auto_type p = (place);                                                                   \
        T value;                                                                                   \
        bool unwrapped = *p && TN_BY_KIND_(*p, tn_rc_unwrap_, tn_arc_unwrap_)(*p, &value);         \
        if (unwrapped) {                                                                           \
            *p = NULL;                                                                             \
            tn_replace(T, out, value);                                                             \
        }                                                                                          \
        unwrapped;                                                                                 \
    })

#endif
