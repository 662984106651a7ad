/* libtenure as `tenure check` sees it. No compiler reads this.
 *
 * The real macros copy bytes and cast pointers, which says nothing about who owns what. Here each
 * is restated as the moves and borrows that it stands for, with functions that exist only as
 * annotated prototypes. To the checker, a local named tn_* is a temporary: it only stands for its
 * value, unless it is named tn_held_* (it takes the value at once), tn_taken_* (and leaves the
 * place empty) or tn_moved_* (and the place may not be used again).
 */
#ifndef TENURE_CHECKED_H
#define TENURE_CHECKED_H
#ifdef __TENURE__

#include "builtin.h"
#include "dyn.h"

void *tn_realloc(void *tn_own block, size_t size, size_t align);
void *tn_try_realloc(void *tn_own tn_if(result) block, size_t size, size_t align);
void tn_free(void *tn_own block);
void tn_free_sized(void *tn_own block, size_t size, size_t align);

/* A `tn_pattern` is a null pointer of the type that the argument before it must have. */
#define TN_PATTERN_ const void *TN_TAG("tn_pattern")

void *tn_own tn_checked_new_(void);
/* Their `tn_if` makes the checker keep success and failure apart. */
void *tn_own tn_checked_try_new_(void *tn_own tn_if(result) nothing);
bool tn_checked_fits_(void *tn_own tn_if(result) nothing);
void tn_checked_fill_(void *tn_mut tn_from(*value) place, void *tn_sink value);
/* These tags tell where the target goes: `tn_sent` to another thread, `tn_lasting` where it may
 * outlive every scope. `tn_dropped_late` is dropped at a time that is not known, and so may be
 * `tn_counted`, by the cycle collector. */
void tn_checked_share_(void *tn_mut tn_from(*value) place,
                       void *tn_sink TN_TAG("tn_counted") value);
void *tn_mut tn_from(place)
    tn_checked_put_(void *tn_mut tn_from(*value) place, void *tn_sink value);
bool tn_checked_unwrap_(void *tn_mut place, void *tn_mut tn_from(*place) out);
void *tn_own tn_from(*counted) tn_checked_clone_(const void *tn_ref counted, TN_PATTERN_);
void tn_checked_drop_(void *tn_own owner);
bool tn_checked_change_(void *tn_mut place);
void *tn_mut tn_checked_inside_(void *tn_mut place);
void *tn_mut tn_from(arena, *value)
    tn_checked_in_arena_(tn_arena *tn_ref arena, void *tn_sink TN_TAG("tn_dropped_late") value);
void *tn_gc tn_checked_collected_(const void *tn_ref heap,
                                  void *tn_sink TN_TAG("tn_lasting") value);
void *tn_gc tn_checked_get_(const void *tn_ref handle);
void *tn_own tn_checked_root_(const void *tn_gc object, TN_PATTERN_);
void *tn_own tn_checked_pin_(const void *tn_gc object, TN_PATTERN_);
void tn_checked_stored_(const void *tn_gc object);
const void *tn_ref tn_checked_shown_(const void *tn_ref value, TN_PATTERN_);
void *tn_mut tn_checked_lent_(void *tn_mut value, TN_PATTERN_);
const void *tn_checked_table_(void);
size_t tn_checked_any_(void);
bool tn_checked_grow_(void *tn_mut vector);
void tn_checked_clear_(void *tn_mut vector, TN_PATTERN_);
void *tn_own tn_checked_erase_(void *tn_own TN_TAG("tn_lasting") box, TN_PATTERN_);
void tn_checked_read_(tn_str text);

/* With a body, so that inference too sees that the block is gone. */
static inline void tn_checked_delete_(void *tn_own box, TN_PATTERN_ pattern) {
    (void)pattern;
    tn_checked_change_(box);
    __builtin_free(box);
}

/* The type of each variable tells the checker what the macro was given. */
#undef TN_RESTATE_TYPE_
#undef TN_RESTATE_IMPL_
#undef TN_RESTATE_RESOURCE_
#define TN_RESTATE_RESOURCE_(T, release)                                                           \
    __attribute__((weak)) void tn_proof_release_##T(T handle) {                                    \
        (void)release(handle);                                                                     \
    }
#define TN_RESTATE_TYPE_(T, its_drop, ...)                                                         \
    ;                                                                                              \
    __attribute__((weak)) struct tn_description_##T {                                              \
        T *tn_subject_;                                                                            \
        void (*tn_drop_)(T *);                                                                     \
        TN_EACH_(TN_RESTATE_MEMBER_, (T), __VA_ARGS__)                                             \
    } tn_description_##T = {.tn_drop_ = its_drop}
#define TN_RESTATE_MEMBER_(T, how, F, name, count) TN_RESTATE_##how(name, count) F *TN_FRESH_;
#define TN_RESTATE_FIELD_(name, count) TN_MARK_(#name)
#define TN_RESTATE_TAIL_(name, count) TN_MARK_(#name ";" #count)
#define TN_RESTATE_IMPL_(Trait, T, prefix)                                                         \
    TN_RESTATE_SUBJECT_(Trait, T)                                                                  \
    TN_EACH_(TN_RESTATE_METHOD_, (Trait, T, prefix), Trait##_methods)
#define TN_RESTATE_SUBJECT_(Trait, T)                                                              \
    __attribute__((weak)) struct tn_implementation_##Trait##_##T {                                 \
        T *tn_subject_;                                                                            \
        const tn_vtable_##Trait *tn_table_;                                                        \
    } tn_implementation_##Trait##_##T;
#define TN_RESTATE_METHOD_(Trait, T, prefix, qualifier, Result, name, ...)                         \
    __attribute__((weak)) Result (*tn_proof_##Trait##_##T##_##name)(                               \
        qualifier T * TN_BORROW_##qualifier self __VA_OPT__(, ) __VA_ARGS__) = prefix##_##name;
#define TN_BORROW_const tn_ref
#define TN_BORROW_ tn_mut

#undef TN_CELL_BORROW_
#define TN_CELL_BORROW_(cell, qualifier, how, file)                                                \
    ((qualifier __typeof__(*(cell)->tn_is_a_cell[0]) *)tn_cell_begin_##how##_(cell, file, 0))

#undef tn_move
#undef TN_TAKE_
#undef TN_REPLACE_
#undef TN_SWAP_
#define tn_move(lvalue) TN_EMPTY_(TN_FRESH_, TN_JOIN_(tn_moved_, __COUNTER__), &(lvalue))
#define TN_TAKE_(p, old, place) TN_EMPTY_(p, TN_TAKEN_(old), place)
#define TN_EMPTY_(p, old, place)                                                                   \
    __extension__({                                                                                \
        __auto_type p = (place);                                                                   \
        __auto_type old = *p;                                                                      \
        __builtin_memset((void *)p, 0, sizeof *p);                                                 \
        old;                                                                                       \
    })
#define TN_REPLACE_(p, fresh, old, T, place, value)                                                \
    __extension__({                                                                                \
        T TN_HELD_(fresh) = value;                                                                 \
        T *p = place;                                                                              \
        TN_JOIN_(tn_drop_, T)(p);                                                                  \
        *p = TN_HELD_(fresh);                                                                      \
        (void)0;                                                                                   \
    })
#define TN_SWAP_(p, q, old, a, b)                                                                  \
    __extension__({                                                                                \
        __auto_type p = (a);                                                                       \
        __auto_type q = (b);                                                                       \
        __auto_type TN_TAKEN_(p) = *p;                                                             \
        __auto_type TN_TAKEN_(q) = *q;                                                             \
        *p = TN_TAKEN_(q);                                                                         \
        *q = TN_TAKEN_(p);                                                                         \
        (void)0;                                                                                   \
    })

#undef TN_BOX_
#undef TN_BOX_TAIL_
#undef TN_UNBOX_
#undef tn_delete
#undef TN_SHARE_
#undef TN_SHARE_TAIL_
#define TN_SUCCEEDS_tn_alloc true
#define TN_SUCCEEDS_tn_try_alloc false
#define TN_OWN_(p, Pointer, T, must_succeed, fill, value)                                          \
    __extension__({                                                                                \
        Pointer p =                                                                                \
            __builtin_choose_expr(must_succeed, tn_checked_new_(), tn_checked_try_new_(0));        \
        if (must_succeed || p) {                                                                   \
            T TN_HELD_(p) = value;                                                                 \
            fill(p, &TN_HELD_(p));                                                                 \
        }                                                                                          \
        p;                                                                                         \
    })
#define TN_BOX_(p, T, allocate, value)                                                             \
    TN_OWN_(TN_HELD_(p), T *tn_own, T, TN_SUCCEEDS_##allocate, tn_checked_fill_, value)
#define TN_BOX_TAIL_(p, n, T, allocate, count, value)                                              \
    ((void)(count), TN_BOX_(p, T, allocate, value))
#define TN_SHARE_(p, kind, T, must_succeed, value)                                                 \
    TN_OWN_(p, tn_##kind##_t(T), T, must_succeed, tn_checked_share_, value)
#define TN_SHARE_TAIL_(p, n, kind, T, must_succeed, count, value)                                  \
    ((void)(count), TN_SHARE_(p, kind, T, must_succeed, value))
#define tn_delete(T, box) tn_checked_delete_(box, (T *){0})
#define TN_UNBOX_(p, value, T, box)                                                                \
    __extension__({                                                                                \
        tn_box_t(T) TN_HELD_(p) = box;                                                             \
        T TN_HELD_(value) = *TN_HELD_(p);                                                          \
        tn_free(TN_HELD_(p));                                                                      \
        TN_HELD_(value);                                                                           \
    })

#undef tn_clone
#undef tn_release
#undef tn_downgrade
#undef tn_upgrade
#undef tn_strong_count
#undef TN_GET_MUT_
#undef TN_MAKE_MUT_
#undef TN_TRY_UNWRAP_
#define TN_CLONE_(clone, Pointer, p)                                                               \
    __extension__({                                                                                \
        Pointer clone = tn_checked_clone_(p, (__typeof__(p)){0});                                  \
        clone;                                                                                     \
    })
#define tn_clone(p) TN_CLONE_(TN_FRESH_, __typeof__(p), p)
#define tn_strong_count(p) tn_rc_count_(p)
#define tn_release(p) tn_checked_drop_(p)
#define tn_downgrade(p) TN_CLONE_(TN_FRESH_, TN_COUNTERPART_(p), p)
#define tn_upgrade(p) tn_downgrade(p)
#define TN_GET_MUT_(p, T, place) ((T *)tn_checked_inside_(place))
#define TN_MAKE_MUT_(p, old, fresh, T, place, copy)                                                \
    __extension__({                                                                                \
        __auto_type p = (place);                                                                   \
        T TN_HELD_(fresh) = copy(&(*p)->value);                                                    \
        (T *)tn_checked_put_(p, &TN_HELD_(fresh));                                                 \
    })
#define TN_TRY_UNWRAP_(p, value, unwrapped, T, place, out) tn_checked_unwrap_(place, out)

#undef TN_VEC_RESERVE_
#undef TN_VEC_PUSH_
#undef TN_VEC_TRY_PUSH_
#undef TN_VEC_INSERT_
#undef TN_VEC_POP_
#undef TN_VEC_REMOVE_
#undef TN_VEC_TRUNCATE_
#undef tn_vec_clear
#undef TN_VEC_INTO_BOX_
#undef TN_BOX_SLICE_
/* Operands are evaluated in the real macros' order, since one may free what another has found. */
#define TN_AFTER_(p, first, second, use)                                                           \
    __extension__({                                                                                \
        __auto_type p = (first);                                                                   \
        (void)(second);                                                                            \
        use;                                                                                       \
    })
#define TN_VEC_RESERVE_(v, vec, more, must_succeed) TN_AFTER_(v, vec, more, tn_checked_grow_(v))
#define TN_VEC_PUSH_(v, item, vec, value)                                                          \
    __extension__({                                                                                \
        __auto_type v = (vec);                                                                     \
        TN_ELEMENT_(v) TN_HELD_(item) = value;                                                     \
        tn_checked_grow_(v);                                                                       \
        v->data[tn_checked_any_()] = TN_HELD_(item);                                               \
        (void)0;                                                                                   \
    })
#define TN_VEC_TRY_PUSH_(v, vec, value)                                                            \
    __extension__({                                                                                \
        tn_checked_grow_(vec);                                                                     \
        bool TN_JOIN_(v, _fits) = tn_checked_fits_(0);                                             \
        if (TN_JOIN_(v, _fits))                                                                    \
            tn_vec_push(vec, value);                                                               \
        TN_JOIN_(v, _fits);                                                                        \
    })
#define TN_VEC_INSERT_(v, i, item, vec, index, value)                                              \
    TN_AFTER_(i, vec, index, TN_VEC_PUSH_(v, item, i, value))
#define TN_VEC_POP_(v, vec)                                                                        \
    __extension__({                                                                                \
        __auto_type v = (vec);                                                                     \
        tn_checked_change_(v);                                                                     \
        __auto_type TN_TAKEN_(v) = v->data[tn_checked_any_()];                                     \
        TN_TAKEN_(v);                                                                              \
    })
#define TN_VEC_REMOVE_(v, i, item, vec, index, keep_order)                                         \
    TN_AFTER_(i, vec, index, TN_VEC_POP_(v, i))
#define TN_VEC_TRUNCATE_(v, T, vec, new_length)                                                    \
    TN_AFTER_(v, vec, new_length, (void)tn_checked_change_(v))
#define tn_vec_clear(T, vec) tn_checked_clear_(vec, (tn_vec_t(T) *){0})
#define TN_VEC_INTO_BOX_(v, T, vec)                                                                \
    __extension__({                                                                                \
        tn_vec_t(T) TN_HELD_(v) = vec;                                                             \
        tn_box_slice_t(T) TN_JOIN_(TN_HELD_(v), _box) = {0};                                       \
        tn_checked_fill_(&TN_JOIN_(TN_HELD_(v), _box), &TN_HELD_(v));                              \
        TN_JOIN_(TN_HELD_(v), _box);                                                               \
    })
#define TN_BUILD_(built, Type, ...)                                                                \
    __extension__({                                                                                \
        Type built = {__VA_ARGS__};                                                                \
        built;                                                                                     \
    })
#define TN_BUILT_(Type, ...) TN_BUILD_(TN_HELD_(TN_FRESH_), Type, __VA_ARGS__)
#define TN_BOX_SLICE_(s, T, count, must_succeed)                                                   \
    TN_BUILT_(tn_box_slice_t(T), count, tn_checked_new_())

/* The text may be part of the string, so it is borrowed first and on its own. */
#define tn_string_append(string, ...) ((void)tn_string_try_append(string, __VA_ARGS__))
#define tn_string_try_append(string, ...)                                                          \
    TN_APPEND_(TN_FRESH_, string, tn_checked_read_(__VA_ARGS__))
#define TN_APPEND_(s, string, read) TN_AFTER_(s, string, read, tn_checked_grow_(s))

#undef TN_SUBSLICE_
#undef TN_EACH_ELEMENT_
#define TN_SUBSLICE_(s, first, slice, start, end)                                                  \
    __extension__({                                                                                \
        __auto_type s = (slice);                                                                   \
        size_t first = start, TN_JOIN_(first, _end) = end;                                         \
        (__typeof__(s)){s.data + first, TN_JOIN_(first, _end) - first};                            \
    })
/* The element is a shared or a mutable borrow, whichever the loop needs. */
#define TN_EACH_ELEMENT_(left, element, items)                                                     \
    for (__typeof__(*(items).data) *TN_TAG("tn_inferred") element = (items).data + 0;              \
         tn_checked_any_(); element++)

#undef TN_ARENA_
#undef TN_ARENA_TAIL_
#define TN_ARENA_(p, a, arena, T, must_succeed, value)                                             \
    __extension__({                                                                                \
        tn_arena *a = arena;                                                                       \
        T TN_HELD_(p) = value;                                                                     \
        (T *)tn_checked_in_arena_(a, &TN_HELD_(p));                                                \
    })
#define TN_ARENA_TAIL_(p, a, n, arena, T, must_succeed, count, value)                              \
    ((void)(count), TN_ARENA_(p, a, arena, T, must_succeed, value))

#undef tn_dyn_mut
#undef TN_METHOD_SLOT_
#undef TN_CALL_
#undef tn_dyn
#undef tn_into_dyn
#undef TN_AS_DYN_
#define tn_dyn(Trait, T, pointer)                                                                  \
    TN_BUILT_(tn_dyn_t(Trait), tn_checked_shown_(pointer, (T *){0}), tn_checked_table_())
#define tn_dyn_mut(Trait, T, pointer)                                                              \
    TN_BUILT_(tn_dyn_mut_t(Trait), tn_checked_lent_(pointer, (T *){0}), tn_checked_table_())
#define tn_into_dyn(Trait, T, box)                                                                 \
    TN_BUILT_(tn_box_dyn_t(Trait), tn_checked_erase_(box, (T *){0}), tn_checked_table_())
#define TN_AS_DYN_(d, Object, Self, object) TN_BUILT_(Object, (object).self, tn_checked_table_())
#define TN_METHOD_SLOT_(Trait, qualifier, Result, name, ...)                                       \
    Result (*name)(qualifier void *TN_BORROW_##qualifier self __VA_OPT__(, ) __VA_ARGS__);
#define TN_CALL_(d, object, method, ...)                                                           \
    ((__typeof__((object).vtable))tn_checked_table_())                                             \
        ->method((object).self __VA_OPT__(, ) __VA_ARGS__)

#undef TN_GC_
#undef TN_GC_TRY_
#undef TN_GC_TAIL_
#undef TN_GC_HANDLE_
#undef tn_gc_pin
#undef tn_gc_get
#undef TN_GC_SET_
#define TN_GC_SET_(fresh, heap, field, value)                                                      \
    __extension__({                                                                                \
        __typeof__(&*(field)) fresh = value;                                                       \
        tn_checked_stored_(fresh);                                                                 \
        tn_gc_store(heap, (void *)&(field), fresh);                                                \
    })
#define TN_GC_(p, h, heap, T, value)                                                               \
    __extension__({                                                                                \
        T TN_HELD_(p) = value;                                                                     \
        (T *)tn_checked_collected_(heap, &TN_HELD_(p));                                            \
    })
#define TN_GC_TRY_(p, h, heap, T, value) TN_GC_(p, h, heap, T, value)
#define TN_GC_TAIL_(p, h, n, heap, T, must_succeed, count, value)                                  \
    ((void)(count), TN_GC_(p, h, heap, T, value))
#define TN_GC_HANDLE_(heap, T, object, strength)                                                   \
    ((void)(heap), (tn_handle_t(T))tn_checked_root_(object, (T *){0}))
#define tn_gc_pin(heap, T, object) ((void)(heap), (tn_handle_t(T))tn_checked_pin_(object, (T *){0}))
#define tn_gc_get(handle) ((__typeof__((handle)->tn_is_a_handle[0]))tn_checked_get_(handle))

#endif
#endif
