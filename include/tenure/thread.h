/* Threads. Each is given a value, runs a function on it, and gives it back when it is joined.
 *
 *     TN_THREAD(Range);
 *     static void add_up(Range *tn_mut range) { ... range->sum = ...; }
 *
 *     tn_thread(Range) worker = tn_spawn(Range, add_up, (Range){.end = 100});
 *     Range done = tn_join(Range, tn_move(worker));
 *
 * Dropping a thread joins it and drops its value. A thread that cannot be started aborts the
 * program.
 */
#ifndef TENURE_THREAD_H
#define TENURE_THREAD_H

#include "scope.h"

#define tn_thread_t(T) TN_JOIN_(tn_thread_, T)
#define tn_thread(T) tn_local(tn_thread_t(T))

/* Defines the thread that works on a described type. */
#define TN_THREAD(T) TN_THREAD_(T)

/* `function` is a `void (T *tn_mut)`. The value may hold only borrows that are static. */
#define tn_spawn(T, function, ...)                                                                 \
    TN_HAND_OVER_(TN_HELD_(TN_FRESH_), T, (__VA_ARGS__), tn_spawn_, function)

/* Waits for the thread, which it takes over, and gives its value. */
#define tn_join(T, thread) TN_JOIN_(tn_join_, T)(thread)

/* Declares a scope. Its threads are joined when the enclosing block ends, so they may borrow
 * whatever was declared before it. Each drops its own value when its function returns. */
#define tn_scope(name)                                                                             \
    __attribute__((cleanup(tn_scope_end_))) tn_scope_t *tn_own name = tn_scope_begin_()
#define tn_scope_spawn(scope, T, function, ...)                                                    \
    TN_HAND_OVER_(TN_HELD_(TN_FRESH_), T, (__VA_ARGS__), tn_scope_spawn_, scope, function)

typedef struct tn_scope_state_ tn_scope_t;

/* Calls `function`, which was cast to that type, as a `void (T *)`. */
typedef void tn_caller_(void (*function)(void), void *value);

/* These take the value's bytes. `scope` may be NULL, and so may `out`, to drop the value. */
void *tn_thread_start_(tn_scope_t *scope, const tn_type *type, const void *value,
                       tn_caller_ *caller, void (*function)(void));
void tn_thread_join_(void *handle, void *out);

tn_scope_t *tn_own tn_scope_begin_(void);
void tn_scope_end_(tn_scope_t *tn_own *tn_sink scope);

/* checked.h explains the tags. */
#define TN_SENT_ tn_sink TN_TAG("tn_sent")
#define TN_SENT_FOR_GOOD_ TN_SENT_ TN_TAG("tn_lasting")

#define TN_HAND_OVER_(held, T, value, prefix, ...)                                                 \
    __extension__({                                                                                \
        T held = value;                                                                            \
        TN_JOIN_(prefix, T)(__VA_ARGS__, &held);                                                   \
    })

#define TN_REQUIRE_SENDABLE_(T)                                                                    \
    _Static_assert(!(TN_TRAITS_(T) & (TN_HOLDS_GC | TN_HAS_TAIL)),                                 \
                   #T " holds collected pointers or an unsized tail, which cannot be sent")

#define TN_THREAD_(T)                                                                              \
    TN_REQUIRE_SENDABLE_(T);                                                                       \
    TN_NAME_(tn_thread_##T, struct tn_thread_##T *tn_own, TN_DROPS | TN_USER_DROP_);               \
    TN_OWNER_(tn_thread_##T, TN_KIND_OPAQUE, NULL, if (tn_old_) tn_thread_join_(tn_old_, NULL))    \
    TN_INLINE_ void tn_run_##T(void (*tn_function_)(void), void *tn_value_)                        \
        TN_BODY_({ ((void (*)(T *))tn_function_)((T *)tn_value_); })                               \
            TN_INLINE_ tn_thread_##T tn_spawn_##T(void (*tn_function_)(T * tn_mut),                \
                                                  T *TN_SENT_FOR_GOOD_ tn_value_) TN_BODY_({       \
                return (tn_thread_##T)tn_thread_start_(NULL, tn_type_##T(), tn_value_, tn_run_##T, \
                                                       (void (*)(void))tn_function_);              \
            }) TN_INLINE_ void tn_scope_spawn_##T(tn_scope_t *tn_mut tn_from(*3) tn_scope_,        \
                                                  void (*tn_function_)(T * tn_mut),                \
                                                  T *TN_SENT_ tn_value_) TN_BODY_({                \
                tn_thread_start_(tn_scope_, tn_type_##T(), tn_value_, tn_run_##T,                  \
                                 (void (*)(void))tn_function_);                                    \
            }) TN_INLINE_ T tn_join_##T(tn_thread_##T tn_thread_) TN_BODY_({                       \
                T tn_value_;                                                                       \
                tn_thread_join_(tn_thread_, (void *)&tn_value_);                                   \
                return tn_value_;                                                                  \
            }) TN_END_

#endif
