/* Enums with payloads, and Option and Result.
 *
 *     TN_ENUM(Token, (End), (Number, double), (Word, tn_string));
 *
 *     tn_local(Token) token = tn_make(Token, Word, tn_string_format("if"));
 *     tn_match(token) {
 *     case Token_End: return;
 *     case Token_Number: printf("%g", tn_as(token, Number)); break;
 *     case Token_Word: puts(tn_string_text(&tn_as(token, Word))); break;
 *     }
 *
 * The empty value, which a move leaves behind, is the first variant with an empty payload.
 */
#ifndef TENURE_ENUM_H
#define TENURE_ENUM_H

#include "builtin.h"

/* Defines and describes `struct T`. A variant is (Name), or (Name, P) for a described type P. Its
 * tag is the constant T_Name. Dropping a value drops the payload that it has. */
#define TN_ENUM(T, ...) TN_ENUM_(T, __VA_ARGS__)

/* A value of that variant, with its payload if it has one. */
#define tn_make(T, Variant, ...) TN_MAKE_(TN_FRESH_, T, Variant, __VA_ARGS__)

/* A `switch` on the tag, which does not compile unless each variant has a case or there is a
 * `default`. The pragmas lie so that they cover this switch alone, for gcc and for clang. */
#define tn_match(value)                                                                            \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wswitch\"") switch (           \
        __extension__({ _Pragma("GCC diagnostic pop")(value).tag; }))

#define tn_is(value, Variant) ((size_t)(value).tag == sizeof((value).tn_number_##Variant[0]) - 1)

/* The payload, as an lvalue. It aborts with the file and line when the variant is another. */
#define tn_as(place, Variant) TN_AS_(TN_FRESH_, place, Variant)

/* The same, but moves the payload out and leaves the place empty. */
#define tn_unwrap(place, Variant) TN_UNWRAP_(TN_FRESH_, place, Variant)

/* The enum of None and Some. A Box, Rc or Arc needs none, since it may be NULL. */
#define TN_OPTION(T) TN_ENUM(tn_option_t(T), (None), (Some, T))
#define tn_option_t(T) TN_JOIN_(tn_option_, T)
#define tn_some(T, ...) tn_make(tn_option_t(T), Some, __VA_ARGS__)
#define tn_none(T) tn_make(tn_option_t(T), None)

/* The enum of Ok and Err. Use tn_unit for a T that says nothing. */
#define TN_RESULT(Result, T, Error) TN_ENUM(Result, (Ok, T), (Err, Error))

/* Rust's `?`, in a function that returns `Result`: the Ok payload of `result`, or else it returns
 * the error. `result` may be another Result with the same type of error. */
#define tn_try(Result, ...)                                                                        \
    TN_TRY_(TN_HELD_(TN_FRESH_), (__VA_ARGS__), Ok, TN_RETURN_ERROR_, Result)

/* The same for an Option, in a function that returns a tn_option_t(T). */
#define tn_try_some(T, ...) TN_TRY_(TN_HELD_(TN_FRESH_), (__VA_ARGS__), Some, TN_RETURN_NONE_, T)

#define TN_TRY_(held, value, Variant, otherwise, T)                                                \
    __extension__({                                                                                \
        __auto_type held = value;                                                                  \
        if (!tn_is(held, Variant))                                                                 \
            otherwise(T, held);                                                                    \
        tn_unwrap(held, Variant);                                                                  \
    })
#define TN_RETURN_ERROR_(Result, held) return tn_make(Result, Err, tn_unwrap(held, Err))
#define TN_RETURN_NONE_(T, held) return TN_FORGET_(&held), tn_none(T)

__attribute__((noreturn, cold)) void tn_wrong_variant_(const char *wanted, const char *file,
                                                       int line);

#define TN_ENUM_(T, ...)                                                                           \
    typedef struct T T;                                                                            \
    enum tn_tag_##T{TN_EACH_(TN_ENUMERATOR_, (T), __VA_ARGS__)};                                   \
    __extension__ struct T {                                                                       \
        TN_SEALED_ enum tn_tag_##T tag;                                                            \
        union {                                                                                    \
            TN_EACH_(TN_VARIANT_, (T), __VA_ARGS__)                                                \
        };                                                                                         \
        TN_EACH_(TN_PAYLOAD_, (T), __VA_ARGS__)                                                    \
    };                                                                                             \
    TN_INLINE_ void tn_release_##T(T *tn_value_) TN_BODY_({                                        \
        switch (tn_value_->tag) { TN_EACH_(TN_DROP_VARIANT_, (T), __VA_ARGS__) }                   \
    }) TN_INLINE_ void tn_parts_##T(void *tn_all_, tn_part_visitor *tn_visit_, void *tn_context_)  \
        TN_BODY_({                                                                                 \
            (void)tn_visit_, (void)tn_context_;                                                    \
            switch (((T *)tn_all_)->tag) { TN_EACH_(TN_VISIT_VARIANT_, (T), __VA_ARGS__) }         \
        }) TN_CONTAINER_(T, TN_EACH_PAYLOAD_, __VA_ARGS__)

#define TN_ENUMERATOR_(T, Variant, ...) T##_##Variant,
/* A member that takes no room carries the tag, so that only tn_make needs the enum's name. */
#define TN_VARIANT_(T, Variant, ...)                                                               \
    char tn_number_##Variant[0][T##_##Variant + 1];                                                \
    __VA_OPT__(TN_HIDDEN_ __VA_ARGS__ tn_as_##Variant;)
#define TN_EACH_PAYLOAD_(apply, Variant, ...) __VA_OPT__(apply(__VA_ARGS__))
#define TN_VISIT_VARIANT_(T, Variant, ...)                                                         \
    case T##_##Variant:                                                                            \
        __VA_OPT__(                                                                                \
            tn_visit_(tn_context_, tn_type_of(__VA_ARGS__), &((T *)tn_all_)->tn_as_##Variant, 1);) \
        break;
#define TN_DROP_VARIANT_(T, Variant, ...)                                                          \
    case T##_##Variant:                                                                            \
        __VA_OPT__(TN_JOIN_(tn_drop_, __VA_ARGS__)(&tn_value_->tn_as_##Variant);)                  \
        break;

#ifndef __TENURE__

#define TN_PAYLOAD_(T, Variant, ...)
#define TN_FORGET_(p) (void)0
#define TN_MAKE_(made, T, Variant, ...)                                                            \
    ((T){.tag = T##_##Variant __VA_OPT__(, .tn_as_##Variant = (__VA_ARGS__))})
#define TN_AS_(p, place, Variant)                                                                  \
    (*__extension__({                                                                              \
        __auto_type p = &(place);                                                                  \
        if (TN_UNLIKELY_(!tn_is(*p, Variant)))                                                     \
            tn_wrong_variant_(#Variant, __FILE__, __LINE__);                                       \
        &p->tn_as_##Variant;                                                                       \
    }))
#define TN_UNWRAP_(old, place, Variant)                                                            \
    __extension__({                                                                                \
        __auto_type old = tn_move(place);                                                          \
        tn_as(old, Variant);                                                                       \
    })

#else

/* To the checker each payload is a field of its own, in an array that takes no room. */
#define TN_PAYLOAD_(T, Variant, ...)                                                               \
    __VA_OPT__(TN_MARK_("tn_payload") __VA_ARGS__ tn_payload_##Variant[0];)
void tn_checked_empty_(void *tn_sink place);
#define TN_FORGET_(p) tn_checked_empty_(p)
#define TN_MAKE_(made, T, Variant, ...)                                                            \
    __extension__({                                                                                \
        T TN_HELD_(made) = {0};                                                                    \
        __VA_OPT__(TN_HELD_(made).tn_payload_##Variant[0] = (__VA_ARGS__);                         \
                   tn_checked_change_(&TN_HELD_(made).tn_payload_##Variant);)                      \
        TN_HELD_(made);                                                                            \
    })
#define TN_AS_(p, place, Variant) ((place).tn_payload_##Variant[0])
#define TN_UNWRAP_(p, place, Variant)                                                              \
    __extension__({                                                                                \
        __auto_type p = &(place);                                                                  \
        __auto_type TN_TAKEN_(p) = p->tn_payload_##Variant[0];                                     \
        tn_checked_empty_(p);                                                                      \
        TN_TAKEN_(p);                                                                              \
    })

#endif
#endif
