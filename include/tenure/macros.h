/* What the other headers' macros are built from. A name that ends in `_` is not for direct use. */
#ifndef TENURE_MACROS_H
#define TENURE_MACROS_H

#ifdef __cplusplus
#error "libtenure's types are for C. C++ can use <tenure/heap.h> alone."
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "annotations.h"

/* Prints "tenure: " and the message on standard error, then aborts. */
__attribute__((noreturn, cold, format(printf, 1, 2))) void tn_panic(const char *format, ...);

#define TN_INLINE_ static inline __attribute__((unused))
#define TN_ALWAYS_INLINE_ static inline __attribute__((unused, always_inline))
#define TN_LIKELY_(condition) __builtin_expect(!!(condition), 1)
#define TN_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)

/* Tells the compiler that an allocation which must succeed did. */
TN_ALWAYS_INLINE_ void *tn_allocated_(void *block, bool must_succeed) {
    if (must_succeed && !block)
        __builtin_unreachable();
    return block;
}

/* To strict code, a sealed field is read-only, a guarded one needs a guard while it is shared, and
 * a hidden one is private. */
#ifdef __TENURE__
#define TN_MARK_(text) __attribute__((annotate(text)))
#else
#define TN_MARK_(text)
#endif
#define TN_SEALED_ TN_MARK_("tn_sealed")
#define TN_GUARDED_ TN_MARK_("tn_guarded")
#define TN_HIDDEN_ TN_MARK_("tn_hidden")

/* The body of a function that the checker knows by its annotated prototype alone. */
#ifdef __TENURE__
#define TN_BODY_(...) ;
#else
#define TN_BODY_(...) __VA_ARGS__
#endif

#define TN_PASTE_(a, b) a##b
#define TN_JOIN_(a, b) TN_PASTE_(a, b)
#define TN_UNPACK_(...) __VA_ARGS__

/* A fresh identifier, so that a macro can be nested in its own arguments and shadow nothing. */
#define TN_FRESH_ TN_JOIN_(tn_temporary_, __COUNTER__)

/* checked.h tells what these names mean to the checker. */
#define TN_HELD_(name) TN_JOIN_(tn_held_, name)
#define TN_TAKEN_(name) TN_JOIN_(tn_taken_, name)

#define TN_HAS_TYPE_(expression, T) __builtin_types_compatible_p(__typeof__(expression), T)
#define TN_IS_CONST_(place) TN_HAS_TYPE_(&(place), const __typeof__(place) *)

/* Lets a macro that ends in a function body be followed by a semicolon. */
#define TN_END_ _Static_assert(1, "")

/* TN_EACH_(m, (c), (x, y), (z)) is m(c, x, y) m(c, z), for up to 32 items. */
#define TN_EACH_(m, c, ...) __VA_OPT__(TN_EACH_1_(m, c, __VA_ARGS__))
#define TN_APPLY_(m, c, x) TN_INVOKE_(m, TN_UNPACK_ c, TN_UNPACK_ x)
#define TN_INVOKE_(m, ...) m(__VA_ARGS__)
/* clang-format off */
#define TN_EACH_1_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_2_(m, c, __VA_ARGS__))
#define TN_EACH_2_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_3_(m, c, __VA_ARGS__))
#define TN_EACH_3_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_4_(m, c, __VA_ARGS__))
#define TN_EACH_4_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_5_(m, c, __VA_ARGS__))
#define TN_EACH_5_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_6_(m, c, __VA_ARGS__))
#define TN_EACH_6_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_7_(m, c, __VA_ARGS__))
#define TN_EACH_7_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_8_(m, c, __VA_ARGS__))
#define TN_EACH_8_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_9_(m, c, __VA_ARGS__))
#define TN_EACH_9_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_10_(m, c, __VA_ARGS__))
#define TN_EACH_10_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_11_(m, c, __VA_ARGS__))
#define TN_EACH_11_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_12_(m, c, __VA_ARGS__))
#define TN_EACH_12_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_13_(m, c, __VA_ARGS__))
#define TN_EACH_13_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_14_(m, c, __VA_ARGS__))
#define TN_EACH_14_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_15_(m, c, __VA_ARGS__))
#define TN_EACH_15_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_16_(m, c, __VA_ARGS__))
#define TN_EACH_16_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_17_(m, c, __VA_ARGS__))
#define TN_EACH_17_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_18_(m, c, __VA_ARGS__))
#define TN_EACH_18_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_19_(m, c, __VA_ARGS__))
#define TN_EACH_19_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_20_(m, c, __VA_ARGS__))
#define TN_EACH_20_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_21_(m, c, __VA_ARGS__))
#define TN_EACH_21_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_22_(m, c, __VA_ARGS__))
#define TN_EACH_22_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_23_(m, c, __VA_ARGS__))
#define TN_EACH_23_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_24_(m, c, __VA_ARGS__))
#define TN_EACH_24_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_25_(m, c, __VA_ARGS__))
#define TN_EACH_25_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_26_(m, c, __VA_ARGS__))
#define TN_EACH_26_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_27_(m, c, __VA_ARGS__))
#define TN_EACH_27_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_28_(m, c, __VA_ARGS__))
#define TN_EACH_28_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_29_(m, c, __VA_ARGS__))
#define TN_EACH_29_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_30_(m, c, __VA_ARGS__))
#define TN_EACH_30_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_31_(m, c, __VA_ARGS__))
#define TN_EACH_31_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_32_(m, c, __VA_ARGS__))
#define TN_EACH_32_(m, c, x, ...) TN_APPLY_(m, c, x) __VA_OPT__(TN_EACH_33_(m, c, __VA_ARGS__))
/* clang-format on */
#define TN_EACH_33_(...) tn_error_more_than_32_fields_or_methods

#endif
