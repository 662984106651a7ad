/* Closures: a function with the values that it captured. As in Rust, that is a struct and a trait
 * with one method, so a closure is a trait object and has the three types of one.
 *
 *     TN_CLOSURE(Visit, void, int);
 *     static void add(Sum *tn_mut sum, int number) { sum->total += number; }
 *     TN_CAPTURE(Visit, Sum, add, int);
 *
 *     tn_box_dyn(Visit) visit = tn_closure(Visit, Sum, .total = 0);
 *     tn_invoke(visit, 3);
 */
#ifndef TENURE_CLOSURE_H
#define TENURE_CLOSURE_H

#include "dyn.h"

/* A kind of closure, by its result and up to six parameters. */
#define TN_CLOSURE(Closure, Result, ...)                                                           \
    typedef Result tn_result_of_##Closure;                                                         \
    typedef Result (*tn_function_of_##Closure)(void *tn_mut __VA_OPT__(, ) __VA_ARGS__);           \
    TN_TRAIT_(Closure, TN_METHOD_MUT(Result, call, __VA_ARGS__))

/* Makes the described type T such a closure. `function` takes a `T *tn_mut` and then the closure's
 * parameters, whose types are repeated here. */
#define TN_CAPTURE(Closure, T, function, ...) TN_CAPTURE_(Closure, T, function, __VA_ARGS__)

/* A tn_box_dyn_t that owns `(T){...}`. To lend a T as a closure, use tn_dyn_mut. */
#define tn_closure(Closure, T, ...) tn_into_dyn(Closure, T, tn_new(T, __VA_ARGS__))

#define tn_invoke(closure, ...) tn_call(closure, call, __VA_ARGS__)

/* Two arguments for a C function that takes a callback and then the `void *` to call it with, as
 * its first argument. It names `closure` twice. */
#define tn_callback(closure) TN_TABLE_OF_(closure)->call, (closure).self

#define TN_CAPTURE_(Closure, T, function, ...)                                                     \
    TN_WRAPPER_(Closure, T, function, , tn_result_of_##Closure, call, __VA_ARGS__)                 \
    _Static_assert(TN_HAS_TYPE_(&tn_method_##Closure##_##T##_call, tn_function_of_##Closure),      \
                   #function " does not have the parameters of " #Closure);                        \
    TN_RESTATE_CAPTURE_(Closure, T, function, __VA_ARGS__)                                         \
    TN_TABLE_(Closure, T, TN_METHOD_MUT(, call))

#ifndef __TENURE__
#define TN_TABLE_OF_(closure) (closure).vtable
#define TN_RESTATE_CAPTURE_(Closure, T, function, ...)
#else
#define TN_TABLE_OF_(closure) ((__typeof__((closure).vtable))tn_checked_table_())
/* The function keeps to the repeated parameters, and those keep to the closure's. */
#define TN_RESTATE_CAPTURE_(Closure, T, function, ...)                                             \
    TN_RESTATE_SUBJECT_(Closure, T)                                                                \
    __attribute__((weak)) tn_result_of_##Closure (*tn_proof_##Closure##_##T)(                      \
        T * tn_mut __VA_OPT__(, ) __VA_ARGS__) = function;                                         \
    tn_result_of_##Closure tn_repeated_##Closure##_##T(void *tn_mut __VA_OPT__(, ) __VA_ARGS__);   \
    __attribute__((weak)) tn_function_of_##Closure tn_proof_repeated_##Closure##_##T =             \
        tn_repeated_##Closure##_##T;
#endif

#endif
