/* Ownership annotations that `tenure check` proves. This header is C89 and stands alone: copy it
 * into a project. A compiler sees none of the annotations, so the object file does not change.
 *
 * Each one follows the star, or the type of a handle or struct:
 *
 *     T *tn_own          the one owner, or NULL; it must be released or moved on every path
 *     int tn_own         an owned handle; a negative one is empty
 *     const T *tn_ref    a shared borrow
 *     T *tn_mut          an exclusive borrow
 *     T *tn_out          a parameter: an exclusive borrow of a place that the function fills
 *     T *tn_sink         a parameter: an exclusive borrow of a place that the function empties
 *     tn_from(a, *b)     a borrow comes from parameter `a`, or from the borrows held in `*b`
 *     tn_from(static)    a borrow lasts as long as the program
 *     tn_if(result == 0) a tn_own or tn_out parameter is taken or filled only on success
 *
 *     tn_strict;         at the top of a file: reject every pointer use that is not proved
 *     tn_unsafe { ... }  the programmer vouches for the unannotated pointers in here
 *
 * Define TN_RESTRICT to compile exclusive borrows as `restrict`. That is only right when every
 * caller is checked.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef TENURE_ANNOTATIONS_H
#define TENURE_ANNOTATIONS_H

/* A file that `tenure annotate` changed may have defined these already. */
#undef tn_from
#undef tn_if
#undef tn_strict
#undef tn_unsafe

#ifdef __TENURE__

#define TN_TAG(text) __attribute__((btf_type_tag(text)))
#define TN_EXCLUSIVE(text) TN_TAG(text)
#define TN_QUOTE(text) #text
#define tn_from(...) TN_TAG("tn_from:" #__VA_ARGS__)
#define tn_if(condition) TN_TAG("tn_if:" TN_QUOTE(condition))

/* The checker looks for the files that define such a variable. */
#define TN_MARKER(number) TN_MARKER_NAME(number)
#define TN_MARKER_NAME(number) tn_strict_file_##number
#define tn_strict __attribute__((weak)) char *TN_TAG("tn_strict") TN_MARKER(__COUNTER__)

enum { tn_unsafe_block_ };
#define tn_unsafe                                                                                  \
    if (tn_unsafe_block_) {                                                                        \
    } else

#else

#define TN_TAG(text)
#define tn_if(condition)
#define tn_strict struct tn_strict_file_
#define tn_unsafe

/* C89 has no variadic macros: there, write `tn_from(a) tn_from(b)`. */
#if (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L) || defined(_MSC_VER) ||             \
    (defined(__cplusplus) && __cplusplus >= 201103L)
#define tn_from(...)
#else
#define tn_from(lender)
#endif

#ifdef TN_RESTRICT
#define TN_EXCLUSIVE(text) __restrict
#ifdef __GNUC__
/* A returned tn_mut gets the qualifier too, where it means nothing. */
#pragma GCC diagnostic ignored "-Wignored-qualifiers"
#endif
#else
#define TN_EXCLUSIVE(text)
#endif

#endif

/* A file that `tenure annotate` changed may have defined these away. */
#undef tn_own
#undef tn_out
#undef tn_sink
#undef tn_ref
#undef tn_mut

#define tn_own TN_TAG("tn_own")
#define tn_ref TN_TAG("tn_ref")
#define tn_mut TN_EXCLUSIVE("tn_mut")
#define tn_out TN_EXCLUSIVE("tn_out")
#define tn_sink TN_EXCLUSIVE("tn_sink")

#endif
