/* The type descriptor: one description of a type serves Box, Rc, Arc, arenas, vectors, trait
 * objects and both collectors.
 *
 *     TN_DECLARE(Node);
 *     struct Node { int fd; tn_string name; tn_box_t(Node) next; };
 *     TN_TYPE(Node, node_close, TN_FIELD(tn_string, name), TN_FIELD(tn_box_t(Node), next));
 *
 * A type is named by one identifier, and so are the types derived from it: `tn_box_t(Node)` is
 * `tn_box_Node`, itself described. Descriptors are static, so their addresses differ between files
 * and are never an identity.
 */
#ifndef TENURE_TYPE_H
#define TENURE_TYPE_H

#include "macros.h"

typedef struct tn_type tn_type;
typedef const tn_type *(*tn_type_getter)(void);
typedef void (*tn_dropper)(void *value);
typedef void tn_part_visitor(void *context, const tn_type *type, void *first, size_t count);

typedef enum {
    TN_KIND_VALUE,  /* a struct or scalar; what it holds is in its fields */
    TN_KIND_CELL,   /* the same, but named after its content */
    TN_KIND_BOX,    /* owns one `target` */
    TN_KIND_ARRAY,  /* starts with { size_t length; target *data; } and owns the elements */
    TN_KIND_DYN,    /* { void *self; vtable *; }, and owns `self` */
    TN_KIND_RC,     /* a strong count that the cycle collector follows */
    TN_KIND_GC,     /* a collected pointer */
    TN_KIND_OPAQUE, /* nothing that a collector follows */
    TN_KIND_PARTS,  /* an enum, map or deque: `parts` finds what it holds, of the types in `fields`
                     */
} tn_kind;

/* Facts known at compile time. A struct has those of its fields. */
enum {
    TN_DROPS = 1,        /* dropping it does something */
    TN_HOLDS_GC = 2,     /* it may only live where the collector looks */
    TN_THREAD_BOUND = 4, /* it may not be shared between threads */
    TN_HAS_TAIL = 8,     /* its size is not its sizeof */
    TN_USER_DROP_ =
        16, /* dropping it may run a function of the user's that `target` does not lead to */
};

typedef struct {
    const char *name;
    tn_type_getter type;
    size_t offset;
    size_t count;        /* above 1 for an array; 0 for an unsized tail */
    size_t count_offset; /* of a tail: where its size_t length is */
} tn_field;

struct tn_type {
    const char *name;
    size_t size, align;
    tn_kind kind;
    unsigned traits;
    tn_dropper drop;        /* the user's function, or NULL */
    tn_dropper drop_fields; /* runs after it, and leaves each field empty */
    tn_type_getter target;
    const tn_field *fields;
    size_t field_count;
    void (*parts)(void *value, tn_part_visitor *visit, void *context);
    uint64_t *key; /* 0 until the type's first use by Rc or a collector */
};

/* A key holds what the fast paths need to know about a type, worked out once at run time. */
enum {
    TN_KEY_SET_ = 1,
    TN_KEY_IRREGULAR_ = 2, /* some collected pointers are not in the mask */
    TN_KEY_COUNTED_ = 4,   /* an Rc can be reached from it */
    TN_KEY_ALIGNED_ = 16,  /* to more than a word */
    TN_KEY_NUMBER_SHIFT_ = 16,
    TN_KEY_MASK_SHIFT_ = 32, /* a bit for each of the first words that is a collected pointer */
};

__attribute__((cold)) uint64_t tn_type_register_(const tn_type *type);

TN_ALWAYS_INLINE_ uint64_t tn_type_key_(const tn_type *type) {
    uint64_t key = __atomic_load_n(type->key, __ATOMIC_ACQUIRE);
    return TN_LIKELY_(key) ? key : tn_type_register_(type);
}

/* The size of a value with that many elements in its tail, or SIZE_MAX if it overflows. */
size_t tn_type_size_with_tail(const tn_type *type, size_t count);

/* Records the tail's length, and zeroes as much of it as lies within the struct's sizeof. */
void tn_type_begin_tail_(const tn_type *type, void *value, size_t count);

/* The same, and zeroes the rest. */
void tn_type_clear_tail_(const tn_type *type, void *value, size_t count);

/* Runs the type's drop function, then drops the fields. */
TN_ALWAYS_INLINE_ void tn_type_drop(const tn_type *type, void *value) {
    if (type->drop)
        type->drop(value);
    type->drop_fields(value);
}

TN_INLINE_ bool tn_is_empty_(const void *value, size_t size) {
    const unsigned char *bytes = (const unsigned char *)value;
    for (size_t i = 0; i < size; i++)
        if (bytes[i])
            return false;
    return true;
}

/* The descriptor of T, as a `const tn_type *`. */
#define tn_type_of(T) TN_JOIN_(tn_type_, T)()

/* The types derived from T, for fields, parameters and results. */
#define tn_box_t(T) TN_JOIN_(tn_box_, T)
#define tn_rc_t(T) TN_JOIN_(tn_rc_, T)
#define tn_weak_t(T) TN_JOIN_(tn_weak_, T)
#define tn_arc_t(T) TN_JOIN_(tn_arc_, T)
#define tn_arc_weak_t(T) TN_JOIN_(tn_arc_weak_, T)
#define tn_gc_t(T) TN_JOIN_(tn_gc_, T)
#define tn_handle_t(T) TN_JOIN_(tn_handle_, T)

/* Declares `struct T`, its typedef and its derived types, so that it can refer to itself. */
#define TN_DECLARE(T)                                                                              \
    typedef struct T T;                                                                            \
    TN_NAMES_(T)

/* TN_TYPE(T), TN_TYPE(T, drop) or TN_TYPE(T, drop, fields...) describes T. `drop` is a
 * `void (T *)` or NULL. The fields to list are those that own, count or are collected. */
#define TN_TYPE(T, ...) TN_JOIN_(TN_TYPE_, __VA_OPT__(WITH_))(T __VA_OPT__(, ) __VA_ARGS__)
#define TN_TYPE_(T) TN_SECOND_(TN_DESCRIBED_##T, TN_TYPE_WITH_, )(T, NULL)
#define TN_TYPE_WITH_(T, ...)                                                                      \
    TN_DESCRIBE_(T, #T, TN_KIND_VALUE,                                                             \
                 TN_IS_DROP_OF_(T, TN_FIRST_(__VA_ARGS__, )) * TN_USER_DROP_, __VA_ARGS__)         \
    TN_RESTATE_TYPE_(T, __VA_ARGS__)

/* A field of a described type F, or an array of them. `name` may be a path such as `a.b`. */
#define TN_FIELD(F, name) (FIELD_, F, name, )

/* A flexible array member of F, whose length is in the size_t field `count`. */
#define TN_TAIL(F, name, count) (TAIL_, F, name, count)

/* Names and describes a handle of another library: TN_RESOURCE(File, FILE *, fclose). */
#define TN_RESOURCE(T, Handle, release)                                                            \
    typedef Handle tn_own T;                                                                       \
    TN_INLINE_ void tn_release_##T(T *handle) {                                                    \
        if (*handle)                                                                               \
            (void)release(*handle);                                                                \
    }                                                                                              \
    TN_RESTATE_RESOURCE_(T, release)                                                               \
    TN_TYPE(T, tn_release_##T)

/* Lets a Box, Rc or Arc hold another of those, a boxed slice, a trait object, an end of a channel
 * or a thread: after TN_NEST(tn_box_t(Node)) there is a tn_rc_t(tn_box_t(Node)). Every other type
 * of the library can be held as it is. */
#define TN_NEST(T) TN_NEST_(T)

/* Everything below builds those. */

#ifdef __TENURE__
#define tn_gc __attribute__((btf_type_tag("tn_gc")))
#define tn_local_only __attribute__((btf_type_tag("tn_local_only")))
#else
#define tn_gc
#define tn_local_only
#endif

/* Describing tn_str again does nothing. */
#define TN_DESCRIBED_tn_str , TN_SKIP_
#define TN_SKIP_(...) TN_END_
#define TN_FIRST_(first, ...) first
#define TN_SECOND_(...) TN_SECOND_OF_(__VA_ARGS__)
#define TN_SECOND_OF_(first, second, ...) second

#define TN_NEST_(T)                                                                                \
    TN_NAMES_(T);                                                                                  \
    TN_INLINE_ void tn_drop_itself_##T(void *tn_value_) {                                          \
        (void)tn_value_;                                                                           \
    }                                                                                              \
    TN_DEFINE_BOX_(T)                                                                              \
    TN_DEFINE_COUNTED_(T)                                                                          \
    TN_DEFINE_COLLECTED_(T)                                                                        \
    TN_END_

/* Describes a generated container from its functions tn_release_T and tn_parts_T. `each` is a
 * macro that applies another to each type that the further arguments say it holds. */
#define TN_CONTAINER_(T, each, ...)                                                                \
    TN_NAMES_(T);                                                                                  \
    _Static_assert(                                                                                \
        !((0 TN_EACH_(each, (TN_PART_TRAITS_), __VA_ARGS__)) & (TN_HOLDS_GC | TN_HAS_TAIL)),       \
        #T " cannot hold collected pointers or an unsized tail");                                  \
    TN_SET_TRAITS_(T, TN_DROPS |                                                                   \
                          ((0 TN_EACH_(each, (TN_PART_TRAITS_), __VA_ARGS__)) & TN_THREAD_BOUND)); \
    TN_INLINE_ void tn_drop_itself_##T(void *tn_value_) {                                          \
        (void)tn_value_;                                                                           \
    }                                                                                              \
    TN_INLINE_ void tn_drop_##T(T *tn_sink tn_place_) {                                            \
        tn_release_##T(tn_place_);                                                                 \
        __builtin_memset((void *)tn_place_, 0, sizeof(T));                                         \
    }                                                                                              \
    TN_INLINE_ void tn_drop_fields_##T(void *tn_value_) {                                          \
        tn_drop_##T((T *)tn_value_);                                                               \
    }                                                                                              \
    TN_DESCRIPTOR_(T,                                                                              \
                   (static const tn_field tn_fields_[] = {TN_EACH_(                                \
                        each, (TN_PART_ENTRY_), __VA_ARGS__){NULL, NULL, 0, 0, 0}};),              \
                   .name = #T, .kind = TN_KIND_PARTS, .parts = tn_parts_##T, .fields = tn_fields_, \
                   .field_count = sizeof tn_fields_ / sizeof(tn_field) - 1)                        \
    TN_DEFINE_BOX_(T)                                                                              \
    TN_DEFINE_COUNTED_(T)                                                                          \
    TN_DEFINE_COLLECTED_(T)                                                                        \
    TN_END_
#define TN_EACH_TYPE_(apply, F) apply(F)
#define TN_PART_TRAITS_(F) | TN_TRAITS_(F)
#define TN_PART_ENTRY_(F) {"", TN_JOIN_(tn_type_, F), 0, 1, 0},

/* checked.h restates a description for the checker. */
#define TN_RESTATE_TYPE_(T, ...)
#define TN_RESTATE_RESOURCE_(T, release)

/* Traits are the length of an array type, because a typedef may be repeated and an enum may not.
 * TN_VEC repeats the second declaration, so the two conflict in whichever order they come. */
#define TN_TRAITS_(T) (sizeof(TN_JOIN_(tn_traits_, T)) - 1)
#define TN_SET_TRAITS_(T, traits)                                                                  \
    typedef char tn_traits_##T[(traits) + 1];                                                      \
    extern char tn_vector_cannot_hold_collected_##T[1 + !!((traits) & TN_HOLDS_GC)]

#define TN_PROTOTYPES_(T)                                                                          \
    TN_INLINE_ const tn_type *tn_type_##T(void);                                                   \
    TN_INLINE_ void tn_drop_##T(T *tn_sink place)

#define TN_NAME_(T, Definition, traits)                                                            \
    typedef Definition T;                                                                          \
    TN_SET_TRAITS_(T, traits);                                                                     \
    TN_PROTOTYPES_(T)

#define TN_NAMES_(T)                                                                               \
    TN_PROTOTYPES_(T);                                                                             \
    TN_NAME_(tn_box_##T, T *tn_own, TN_DROPS);                                                     \
    TN_NAME_(tn_rc_##T, struct tn_rc_##T *tn_own tn_local_only, TN_DROPS | TN_THREAD_BOUND);       \
    TN_NAME_(tn_weak_##T, struct tn_weak_##T *tn_own tn_local_only, TN_DROPS | TN_THREAD_BOUND);   \
    TN_NAME_(tn_arc_##T, struct tn_arc_##T *tn_own, TN_DROPS);                                     \
    TN_NAME_(tn_arc_weak_##T, struct tn_arc_weak_##T *tn_own, TN_DROPS);                           \
    TN_NAME_(tn_gc_##T, T *tn_gc, TN_HOLDS_GC | TN_THREAD_BOUND);                                  \
    TN_NAME_(tn_handle_##T, struct tn_handle_##T *tn_own tn_local_only, TN_DROPS | TN_THREAD_BOUND)

/* Inside a function, so that a descriptor that is not used is not emitted, even at -O0. */
#define TN_DESCRIPTOR_(T, statics, ...)                                                            \
    TN_INLINE_ const tn_type *tn_type_##T(void) {                                                  \
        static uint64_t tn_key_;                                                                   \
        TN_UNPACK_ statics static const tn_type tn_type_ = {.size = sizeof(T),                     \
                                                            .align = _Alignof(T),                  \
                                                            .traits = TN_TRAITS_(T),               \
                                                            .drop_fields = tn_drop_fields_##T,     \
                                                            .key = &tn_key_,                       \
                                                            __VA_ARGS__};                          \
        return &tn_type_;                                                                          \
    }

/* An owner is emptied before what it held is released, so a drop never sees it half gone. */
#define TN_OWNER_(T, its_kind, its_target, release)                                                \
    TN_INLINE_ void tn_drop_##T(T *tn_sink tn_place_) {                                            \
        T tn_old_ = *tn_place_;                                                                    \
        __builtin_memset(tn_place_, 0, sizeof(T));                                                 \
        release;                                                                                   \
    }                                                                                              \
    TN_INLINE_ void tn_drop_fields_##T(void *tn_place_) {                                          \
        tn_drop_##T((T *)tn_place_);                                                               \
    }                                                                                              \
    TN_DESCRIPTOR_(T, (), .name = #T, .kind = its_kind, .target = its_target)

#define TN_MEMBER_(T, name) (((T *)0)->name)
#define TN_COUNT_FIELD_(T, F, name) (sizeof TN_MEMBER_(T, name) / (sizeof(F)))
#define TN_COUNT_TAIL_(T, F, name) 0
#define TN_LENGTH_FIELD_(T, F, name, count) TN_COUNT_FIELD_(T, F, name)
#define TN_LENGTH_TAIL_(T, F, name, count) ((T *)tn_value_)->count
#define TN_COUNT_AT_FIELD_(T, count) 0
#define TN_COUNT_AT_TAIL_(T, count) offsetof(T, count)
#define TN_TRAIT_FIELD_ 0
#define TN_TRAIT_TAIL_ TN_HAS_TAIL
#define TN_FITS_FIELD_(T, F, name, count)                                                          \
    (TN_HAS_TYPE_(TN_MEMBER_(T, name), F) || TN_HAS_TYPE_(TN_MEMBER_(T, name), F[]))
#define TN_FITS_TAIL_(T, F, name, count)                                                           \
    (TN_HAS_TYPE_(TN_MEMBER_(T, name), F[]) && TN_HAS_TYPE_(TN_MEMBER_(T, count), size_t))

/* Whether a member, or the elements of an array member, are a collected pointer that is not const.
 */
#define TN_IS_BARE_GC_(T, F, name)                                                                 \
    (TN_TRAITS_(F) & TN_HOLDS_GC && __builtin_classify_type(*(F *)0) == 5 &&                       \
     _Generic(&TN_MEMBER_(T, name), F *: 1, F(*)[]: 1, default: 0))

#define TN_CHECK_MEMBER_(T, how, F, name, count)                                                   \
    _Static_assert(TN_FITS_##how(T, F, name, count),                                               \
                   #T "." #name " is not declared as TN_TYPE describes it: " #F);                  \
    _Static_assert(!(TN_TRAITS_(F) & TN_HAS_TAIL), #T "." #name " has an unsized tail");           \
    _Static_assert(!TN_IS_BARE_GC_(T, F, name),                                                    \
                   #T "." #name " must be const, so that no store can skip tn_gc_set");
#define TN_MEMBER_TRAITS_(T, how, F, name, count) | TN_TRAITS_(F) | TN_TRAIT_##how
#define TN_MEMBER_ENTRY_(T, how, F, name, count)                                                   \
    {#name, tn_type_##F, offsetof(T, name), TN_COUNT_##how(T, F, name),                            \
     TN_COUNT_AT_##how(T, count)},
#define TN_DROP_MEMBER_(T, how, F, name, count)                                                    \
    if (TN_TRAITS_(F) & TN_DROPS)                                                                  \
        for (size_t tn_index_ = 0; tn_index_ < TN_LENGTH_##how(T, F, name, count); tn_index_++)    \
            tn_drop_##F((F *)((char *)tn_value_ + offsetof(T, name)) + tn_index_);

#define TN_IS_DROP_OF_(T, drop) _Generic((drop), void (*)(T *): 1, default: 0)

#define TN_DESCRIBE_(T, its_name, its_kind, its_traits, its_drop, ...)                             \
    TN_NAMES_(T);                                                                                  \
    _Static_assert(TN_IS_DROP_OF_(T, its_drop) || TN_HAS_TYPE_(its_drop, void *),                  \
                   "the drop of " #T " must be NULL or a function void (" #T " *)");               \
    TN_EACH_(TN_CHECK_MEMBER_, (T), __VA_ARGS__)                                                   \
    TN_SET_TRAITS_(T, (its_traits) | TN_IS_DROP_OF_(T, its_drop) *                                 \
                                         TN_DROPS TN_EACH_(TN_MEMBER_TRAITS_, (T), __VA_ARGS__));  \
    TN_INLINE_ void tn_drop_itself_##T(void *tn_value_) {                                          \
        void (*tn_drop_)(T *) = its_drop;                                                          \
        if (TN_IS_DROP_OF_(T, its_drop))                                                           \
            tn_drop_((T *)tn_value_);                                                              \
    }                                                                                              \
    TN_INLINE_ void tn_drop_fields_##T(void *tn_value_) {                                          \
        (void)tn_value_;                                                                           \
        TN_EACH_(TN_DROP_MEMBER_, (T), __VA_ARGS__)                                                \
    }                                                                                              \
    TN_INLINE_ void tn_drop_##T(T *tn_sink tn_place_) {                                            \
        if (TN_IS_DROP_OF_(T, its_drop) && !tn_is_empty_(tn_place_, sizeof(T)))                    \
            tn_drop_itself_##T(tn_place_);                                                         \
        tn_drop_fields_##T(tn_place_);                                                             \
        if (TN_IS_DROP_OF_(T, its_drop) && !(TN_TRAITS_(T) & TN_HOLDS_GC))                         \
            __builtin_memset((void *)tn_place_, 0, sizeof(T));                                     \
    }                                                                                              \
    TN_DESCRIPTOR_(T,                                                                              \
                   (static const tn_field tn_fields_[] = {TN_EACH_(                                \
                        TN_MEMBER_ENTRY_, (T), __VA_ARGS__){NULL, NULL, 0, 0, 0}};),               \
                   .name = its_name, .kind = its_kind,                                             \
                   .drop = TN_IS_DROP_OF_(T, its_drop) ? tn_drop_itself_##T : NULL,                \
                   .fields = tn_fields_, .field_count = sizeof tn_fields_ / sizeof(tn_field) - 1)  \
    TN_DEFINE_BOX_(T)                                                                              \
    TN_DEFINE_COUNTED_(T)                                                                          \
    TN_DEFINE_COLLECTED_(T)                                                                        \
    TN_END_

/* `*p = local` for a type that may have const members. With memcpy, gcc would build the value on
 * the stack and stall on loading it back. */
#define TN_STORE_(T, p, local)                                                                     \
    do {                                                                                           \
        typedef struct __attribute__((may_alias)) {                                                \
            char bytes[sizeof(T)];                                                                 \
        } tn_bytes_;                                                                               \
        union {                                                                                    \
            T typed;                                                                               \
            tn_bytes_ raw;                                                                         \
        } tn_both_ = {local};                                                                      \
        *(tn_bytes_ *)(p) = tn_both_.raw;                                                          \
    } while (0)

/* Allocates first, and evaluates `value` only if that worked: so a `try` form that fails has moved
 * nothing. `finish` is a statement that completes the object `p`. */
#define TN_EMPLACE_(p, T, allocate, value, finish)                                                 \
    T *p = (T *)(allocate);                                                                        \
    if (p) {                                                                                       \
        T TN_JOIN_(p, _value) = value;                                                             \
        TN_STORE_(T, p, TN_JOIN_(p, _value));                                                      \
        finish;                                                                                    \
    }

#define TN_REQUIRE_SIZED_(T)                                                                       \
    _Static_assert(!(TN_TRAITS_(T) & TN_HAS_TAIL), #T " has an unsized tail: use a _tail form")
#define TN_REQUIRE_TAIL_(T)                                                                        \
    _Static_assert(TN_TRAITS_(T) & TN_HAS_TAIL, #T " is not described with a TN_TAIL")
#define TN_REQUIRE_UNTRACED_(T)                                                                    \
    _Static_assert(!(TN_TRAITS_(T) & TN_HOLDS_GC),                                                 \
                   #T " holds collected pointers, which the collector would not see here")

#endif
