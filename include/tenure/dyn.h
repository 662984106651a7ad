/* Trait objects: a pointer to a value of any type, and a table of that type's methods.
 *
 *     #define Shape_methods TN_METHOD(double, area), TN_METHOD_MUT(void, scale, double)
 *     TN_TRAIT(Shape);
 *     TN_IMPL(Shape, Rect, rect);   // double rect_area(const Rect *), rect_scale(Rect *, double)
 *
 *     tn_box_dyn(Shape) shape = tn_into_dyn(Shape, Rect, tn_new(Rect, .w = 2, .h = 3));
 *     tn_call(shape, scale, 2.0);
 *
 * The tables hold generated wrappers, so no function is ever called through the wrong type.
 */
#ifndef TENURE_DYN_H
#define TENURE_DYN_H

#include "box.h"

/* A method's result, its name, and the types of up to six parameters after `self`. */
#define TN_METHOD(Result, name, ...) (const, Result, name, __VA_ARGS__)
#define TN_METHOD_MUT(Result, name, ...) (, Result, name, __VA_ARGS__)

/* A shared borrow, a mutable borrow and an owner. The last is a described type. */
#define tn_dyn_t(Trait) TN_JOIN_(tn_dyn_, Trait)
#define tn_dyn_mut_t(Trait) TN_JOIN_(tn_dyn_mut_, Trait)
#define tn_box_dyn_t(Trait) TN_JOIN_(tn_box_dyn_, Trait)

/* Declares an owner that is dropped when its scope ends. */
#define tn_box_dyn(Trait) tn_local(tn_box_dyn_t(Trait))

/* Defines the three types of a trait whose methods are listed by the macro `Trait_methods`. */
#define TN_TRAIT(Trait) TN_TRAIT_(Trait, Trait##_methods)
#define TN_TRAIT_(Trait, ...)                                                                      \
    typedef struct tn_vtable_##Trait tn_vtable_##Trait;                                            \
    typedef struct {                                                                               \
        TN_SEALED_ const void *tn_ref self;                                                        \
        TN_SEALED_ const tn_vtable_##Trait *vtable;                                                \
    } tn_dyn_##Trait;                                                                              \
    typedef struct {                                                                               \
        TN_SEALED_ void *tn_mut self;                                                              \
        TN_SEALED_ const tn_vtable_##Trait *vtable;                                                \
    } tn_dyn_mut_##Trait;                                                                          \
    TN_NAME_(                                                                                      \
        tn_box_dyn_##Trait,                                                                        \
        struct {                                                                                   \
            TN_SEALED_ void *tn_own self;                                                          \
            TN_SEALED_ const tn_vtable_##Trait *vtable;                                            \
        },                                                                                         \
        TN_DROPS);                                                                                 \
    struct tn_vtable_##Trait {                                                                     \
        tn_vtable_base_ tn_base_;                                                                  \
        TN_EACH_(TN_METHOD_SLOT_, (Trait), __VA_ARGS__)                                            \
    };                                                                                             \
    TN_OWNER_(tn_box_dyn_##Trait, TN_KIND_DYN, NULL,                                               \
              if (tn_old_.self) tn_old_.vtable->tn_base_.delete_box(tn_old_.self))                 \
    TN_END_

/* Implements a trait for a described type with the functions `prefix_method`. */
#define TN_IMPL(Trait, T, prefix)                                                                  \
    TN_RESTATE_IMPL_(Trait, T, prefix)                                                             \
    TN_EACH_(TN_METHOD_WRAPPER_, (Trait, T, prefix), Trait##_methods)                              \
    TN_TABLE_(Trait, T, Trait##_methods)

/* Make a trait object from a `const T *`, a `T *` or a Box of T, which it takes over. */
#define tn_dyn(Trait, T, pointer) TN_DYN_(tn_dyn_t(Trait), Trait, T, const T *, pointer)
#define tn_dyn_mut(Trait, T, pointer) TN_DYN_(tn_dyn_mut_t(Trait), Trait, T, T *, pointer)
#define tn_into_dyn(Trait, T, box) TN_DYN_(tn_box_dyn_t(Trait), Trait, T, T *, box)

/* Borrow from another trait object. */
#define tn_as_dyn(Trait, object) TN_AS_DYN_(TN_FRESH_, tn_dyn_t(Trait), const void, object)
#define tn_as_dyn_mut(Trait, object) TN_AS_DYN_(TN_FRESH_, tn_dyn_mut_t(Trait), void, object)

#define tn_call(object, method, ...) TN_CALL_(TN_FRESH_, object, method, __VA_ARGS__)

/* The descriptor of the value behind a trait object. */
#define tn_dyn_type(object) ((object).vtable->tn_base_.type())

typedef struct {
    tn_type_getter type;
    tn_dropper delete_box;
} tn_vtable_base_;

/* What TN_KIND_DYN looks like. */
typedef struct __attribute__((may_alias)) {
    void *self;
    const tn_vtable_base_ *vtable;
} tn_any_box_;

#define TN_TABLE_(Trait, T, ...)                                                                   \
    TN_INLINE_ const tn_vtable_##Trait *tn_vtable_##Trait##_for_##T(void) {                        \
        static const tn_vtable_##Trait tn_table_ = {                                               \
            {tn_type_##T, tn_delete_##T}, TN_EACH_(TN_METHOD_ENTRY_, (Trait, T), __VA_ARGS__)};    \
        return &tn_table_;                                                                         \
    }                                                                                              \
    TN_END_

#define TN_DYN_(Object, Trait, T, Pointer, pointer)                                                \
    __extension__({                                                                                \
        _Static_assert(TN_HAS_TYPE_(&*(pointer), Pointer) || TN_HAS_TYPE_(&*(pointer), T *),       \
                       #pointer " must be a " #Pointer);                                           \
        (Object){pointer, tn_vtable_##Trait##_for_##T()};                                          \
    })

#define TN_AS_DYN_(d, Object, Self, object)                                                        \
    __extension__({                                                                                \
        __auto_type d = (object);                                                                  \
        _Static_assert(TN_HAS_TYPE_(d.vtable, __typeof__(TN_MEMBER_(Object, vtable))) &&           \
                           (TN_HAS_TYPE_(d.self, void *) || TN_HAS_TYPE_(d.self, Self *)),         \
                       #object " cannot be borrowed as a " #Object);                               \
        (Object){d.self, d.vtable};                                                                \
    })

#define TN_CALL_(d, object, method, ...)                                                           \
    __extension__({                                                                                \
        __auto_type d = (object);                                                                  \
        _Static_assert(TN_HAS_TYPE_(d.self, void *) ||                                             \
                           TN_HAS_TYPE_(d.vtable->tn_self_of_##method[0], const void *),           \
                       #method " changes its object, and " #object " is a shared borrow");         \
        d.vtable->method(d.self __VA_OPT__(, ) __VA_ARGS__);                                       \
    })

/* checked.h restates an implementation for the checker. */
#define TN_RESTATE_IMPL_(Trait, T, prefix)

/* Numbers a list of types, as parameters or as the arguments that pass them on. */
#define TN_PARAMETER_(T, n) , __typeof__(T) tn_argument_##n
#define TN_ARGUMENT_(T, n) , tn_argument_##n
#define TN_NUMBERED_(m, ...) __VA_OPT__(TN_NUMBERED_1_(m, __VA_ARGS__))
#define TN_NUMBERED_1_(m, T, ...) m(T, 1) __VA_OPT__(TN_NUMBERED_2_(m, __VA_ARGS__))
#define TN_NUMBERED_2_(m, T, ...) m(T, 2) __VA_OPT__(TN_NUMBERED_3_(m, __VA_ARGS__))
#define TN_NUMBERED_3_(m, T, ...) m(T, 3) __VA_OPT__(TN_NUMBERED_4_(m, __VA_ARGS__))
#define TN_NUMBERED_4_(m, T, ...) m(T, 4) __VA_OPT__(TN_NUMBERED_5_(m, __VA_ARGS__))
#define TN_NUMBERED_5_(m, T, ...) m(T, 5) __VA_OPT__(TN_NUMBERED_6_(m, __VA_ARGS__))
#define TN_NUMBERED_6_(m, T) m(T, 6)

#define TN_METHOD_SLOT_(Trait, qualifier, Result, name, ...)                                       \
    __extension__ qualifier void *tn_self_of_##name[0];                                            \
    Result (*name)(qualifier void *self __VA_OPT__(, ) __VA_ARGS__);

#define TN_METHOD_ENTRY_(Trait, T, qualifier, Result, name, ...)                                   \
    .name = tn_method_##Trait##_##T##_##name,

#define TN_METHOD_WRAPPER_(Trait, T, prefix, qualifier, Result, name, ...)                         \
    TN_WRAPPER_(Trait, T, prefix##_##name, qualifier, Result, name, __VA_ARGS__)

#define TN_WRAPPER_(Trait, T, function, qualifier, Result, name, ...)                              \
    _Static_assert(TN_HAS_TYPE_(function, Result(qualifier T * __VA_OPT__(, ) __VA_ARGS__)),       \
                   #function " does not have the signature of " #Trait "'s " #name);               \
    TN_INLINE_ Result tn_method_##Trait##_##T##_##name(                                            \
        qualifier void *tn_self_ TN_NUMBERED_(TN_PARAMETER_, __VA_ARGS__)) {                       \
        return function((qualifier T *)tn_self_ TN_NUMBERED_(TN_ARGUMENT_, __VA_ARGS__));          \
    }

#endif
