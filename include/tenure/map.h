/* Hash maps and sets, which own their keys and values.
 *
 *     TN_MAP(Ages, tn_string, int);
 *     tn_local(Ages) ages = {0};
 *     tn_map_insert(Ages, &ages, tn_string_format("Ada"), 36);
 *     const int *tn_ref age = tn_map_get(Ages, &ages, tn_str_from("Ada"));
 *
 * A number is looked up by its value, any text by a tn_str, and a TN_KEY by a pointer. Inserting
 * moves the entries, and their order differs between maps and between runs.
 */
#ifndef TENURE_MAP_H
#define TENURE_MAP_H

#include "hash.h"

/* Define and describe a type. All zero is empty, and `length` counts the entries. */
#define TN_MAP(Map, K, V) TN_MAP_(Map, K, V)
#define TN_SET(Set, K) TN_MAP_(Set, K, tn_unit)

/* True when the key is new. Otherwise the old key stays, and the old value is dropped. */
#define tn_map_insert(Map, map, ...) TN_JOIN_(tn_map_insert_, Map)(map, __VA_ARGS__)

/* A pointer to the key's value, which is inserted as all zero if the key is new. */
#define tn_map_entry(Map, map, ...) TN_JOIN_(tn_map_entry_, Map)(map, __VA_ARGS__)

/* A pointer to the key's value, or NULL. */
#define tn_map_get(Map, map, ...) TN_JOIN_(tn_map_get_, Map)(map, __VA_ARGS__)
#define tn_map_get_mut(Map, map, ...) TN_JOIN_(tn_map_get_mut_, Map)(map, __VA_ARGS__)

/* False when there is no such key. `tn_map_take(Map, map, key, &out)` replaces `out` with the
 * value. */
#define tn_map_remove(Map, map, ...) TN_JOIN_(tn_map_take_, Map)(map, __VA_ARGS__, NULL)
#define tn_map_take(Map, map, ...) TN_JOIN_(tn_map_take_, Map)(map, __VA_ARGS__)

/* A loop with `entry` pointing to each `key` and `value` in turn, of a map or a set. */
#define tn_map_each(Map, entry, map) TN_MAP_EACH_(TN_FRESH_, const, tn_ref, get, Map, entry, map)
#define tn_map_each_mut(Map, entry, map) TN_MAP_EACH_(TN_FRESH_, , tn_mut, get_mut, Map, entry, map)

#define tn_set_insert(Set, set, ...) tn_map_insert(Set, set, __VA_ARGS__, (tn_unit){})
#define tn_set_contains(Set, set, ...) (tn_map_get(Set, set, __VA_ARGS__) != NULL)
#define tn_set_remove(Set, set, ...) tn_map_remove(Set, set, __VA_ARGS__)

/* Open addressing, by groups of slots. Each slot has a byte: seven bits of its key's hash, or one
 * of the two marks. A search compares a whole group's bytes at once, and ends at a group with an
 * empty slot. So a slot that is freed in a group without one is only marked as deleted. */
enum { TN_GROUP_ = 16, TN_SLOT_EMPTY_ = -1, TN_SLOT_DELETED_ = -128 };

typedef signed char tn_group_ __attribute__((vector_size(TN_GROUP_), may_alias));

typedef struct {
    signed char *bytes; /* after the entries, in their block */
    size_t mask;        /* the number of groups, less one */
    size_t room;        /* the empty slots that may still be filled */
    uint64_t seed;
} tn_slots_;

/* Makes `*table` an empty one with room for more than `length` entries, and gives their block. */
void *tn_table_renew_(tn_slots_ *table, size_t length, size_t size, size_t align);

/* The top bit of each byte. */
TN_ALWAYS_INLINE_ unsigned tn_group_bits_(tn_group_ group) {
#ifdef __SSE2__
    typedef char tn_chars_ __attribute__((vector_size(TN_GROUP_)));
    return (unsigned)__builtin_ia32_pmovmskb128((tn_chars_)group);
#else
    uint64_t halves[2], tops = UINT64_C(0x8080808080808080), gather = UINT64_C(0x0002040810204081);
    __builtin_memcpy(halves, &group, sizeof halves);
    return (unsigned)((halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8);
#endif
}

TN_ALWAYS_INLINE_ tn_group_ tn_table_group_(const tn_slots_ *table, size_t group) {
    return ((const tn_group_ *)table->bytes)[group];
}

TN_ALWAYS_INLINE_ unsigned tn_table_match_(const tn_slots_ *table, size_t group, signed char byte) {
    return tn_group_bits_(tn_table_group_(table, group) == byte);
}

TN_ALWAYS_INLINE_ signed char tn_hash_byte_(uint64_t hash) {
    return (signed char)(hash >> 57);
}

/* Takes a slot for a key that is not in the table, which has room. */
TN_ALWAYS_INLINE_ size_t tn_table_claim_(tn_slots_ *table, uint64_t hash) {
    size_t group = hash & table->mask;
    unsigned unused;
    for (size_t step = 1; !(unused = tn_group_bits_(tn_table_group_(table, group))); step++)
        group = (group + step) & table->mask;
    size_t slot = group * TN_GROUP_ + (size_t)__builtin_ctz(unused);
    table->room -= table->bytes[slot] == TN_SLOT_EMPTY_;
    table->bytes[slot] = tn_hash_byte_(hash);
    return slot;
}

TN_ALWAYS_INLINE_ void tn_table_vacate_(tn_slots_ *table, size_t slot) {
    bool ends_searches = tn_table_match_(table, slot / TN_GROUP_, TN_SLOT_EMPTY_);
    table->room += ends_searches;
    table->bytes[slot] = ends_searches ? TN_SLOT_EMPTY_ : TN_SLOT_DELETED_;
}

/* The first slot in use from `slot` on, or SIZE_MAX. */
TN_ALWAYS_INLINE_ size_t tn_table_next_(const tn_slots_ *table, size_t slot) {
    for (; table->bytes && slot / TN_GROUP_ <= table->mask; slot = (slot | (TN_GROUP_ - 1)) + 1) {
        unsigned used = (~tn_group_bits_(tn_table_group_(table, slot / TN_GROUP_)) & 0xffff) >>
                        slot % TN_GROUP_;
        if (used)
            return slot + (size_t)__builtin_ctz(used);
    }
    return SIZE_MAX;
}

#ifndef __TENURE__
#define TN_MAP_EACH_(all, qualifier, role, how, Map, entry, map)                                   \
    for (qualifier tn_entry_##Map *all = tn_map_start_##how##_##Map(map), *entry = NULL;           \
         (entry = tn_map_next_##Map(all, entry));)
#else
#define TN_MAP_EACH_(all, qualifier, role, how, Map, entry, map)                                   \
    for (qualifier tn_entry_##Map *role entry = tn_map_start_##how##_##Map(map);                   \
         tn_checked_any_(); entry++)
#endif

#define TN_MAP_(Map, K, V)                                                                         \
    typedef struct tn_entry_##Map {                                                                \
        const K key;                                                                               \
        V value;                                                                                   \
    } tn_entry_##Map;                                                                              \
    typedef struct Map {                                                                           \
        TN_SEALED_ size_t length;                                                                  \
        TN_HIDDEN_ tn_entry_##Map *tn_own tn_entries_;                                             \
        TN_HIDDEN_ tn_slots_ tn_table_;                                                            \
    } Map;                                                                                         \
    TN_MAP_SEARCHES_(Map, K, V, tn_entry_##Map)                                                    \
    TN_MAP_CHANGES_(Map, K, V, tn_entry_##Map)                                                     \
    TN_MAP_WALKS_(Map, K, V, tn_entry_##Map)                                                       \
    TN_CONTAINER_(Map, TN_EACH_TYPE_, (K), (V))

#define TN_MAP_SEARCHES_(Map, K, V, Entry)                                                         \
    TN_ALWAYS_INLINE_ Entry *tn_map_find_##Map(const Map *tn_m_, tn_key_##K tn_key_,               \
                                               uint64_t tn_hash_) TN_BODY_({                       \
        const tn_slots_ *tn_t_ = &tn_m_->tn_table_;                                                \
        for (size_t tn_g_ = tn_hash_ & tn_t_->mask, tn_step_ = 1;;                                 \
             tn_g_ = (tn_g_ + tn_step_++) & tn_t_->mask) {                                         \
            for (unsigned tn_hits_ = tn_table_match_(tn_t_, tn_g_, tn_hash_byte_(tn_hash_));       \
                 tn_hits_; tn_hits_ &= tn_hits_ - 1) {                                             \
                Entry *tn_e_ =                                                                     \
                    &tn_m_->tn_entries_[tn_g_ * TN_GROUP_ + (size_t)__builtin_ctz(tn_hits_)];      \
                if (TN_LIKELY_(tn_equal_key_##K(tn_view_##K(&tn_e_->key), tn_key_)))               \
                    return (Entry *)tn_allocated_(tn_e_, true);                                    \
            }                                                                                      \
            if (TN_LIKELY_(tn_table_match_(tn_t_, tn_g_, TN_SLOT_EMPTY_)))                         \
                return NULL;                                                                       \
        }                                                                                          \
    }) TN_ALWAYS_INLINE_ Entry *tn_map_look_##Map(const Map *tn_m_, tn_key_##K tn_key_) TN_BODY_({ \
        return tn_m_->length ? tn_map_find_##Map(tn_m_, tn_key_,                                   \
                                                 tn_hash_key_##K(tn_key_, tn_m_->tn_table_.seed))  \
                             : NULL;                                                               \
    }) TN_INLINE_ const V *tn_ref tn_from(1)                                                       \
        tn_map_get_##Map(const Map *tn_ref tn_m_, tn_key_##K tn_key_) TN_BODY_({                   \
            Entry *tn_e_ = tn_map_look_##Map(tn_m_, tn_key_);                                      \
            return tn_e_ ? &tn_e_->value : NULL;                                                   \
        }) TN_INLINE_ V *tn_mut tn_from(1)                                                         \
            tn_map_get_mut_##Map(Map *tn_mut tn_m_, tn_key_##K tn_key_)                            \
                TN_BODY_({ return (V *)tn_map_get_##Map(tn_m_, tn_key_); })

/* What is dropped is out of the map by then, so its drop function finds the map whole. */
#define TN_MAP_CHANGES_(Map, K, V, Entry)                                                          \
    __attribute__((unused, noinline)) static void tn_map_grow_##Map(Map *tn_m_) TN_BODY_({         \
        Map tn_old_ = *tn_m_;                                                                      \
        tn_slots_ tn_new_ = tn_old_.tn_table_;                                                     \
        Entry *tn_to_ =                                                                            \
            (Entry *)tn_table_renew_(&tn_new_, tn_old_.length, sizeof(Entry), _Alignof(Entry));    \
        tn_slots_ tn_t_ = tn_new_;                                                                 \
        for (size_t tn_g_ = 0; tn_old_.length && tn_g_ <= tn_old_.tn_table_.mask; tn_g_++) {       \
            for (unsigned tn_used_ =                                                               \
                     ~tn_group_bits_(tn_table_group_(&tn_old_.tn_table_, tn_g_)) & 0xffff;         \
                 tn_used_; tn_used_ &= tn_used_ - 1) {                                             \
                Entry *tn_e_ =                                                                     \
                    &tn_old_.tn_entries_[tn_g_ * TN_GROUP_ + (size_t)__builtin_ctz(tn_used_)];     \
                uint64_t tn_hash_ = tn_hash_key_##K(tn_view_##K(&tn_e_->key), tn_t_.seed);         \
                __builtin_memcpy((void *)&tn_to_[tn_table_claim_(&tn_t_, tn_hash_)], tn_e_,        \
                                 sizeof(Entry));                                                   \
            }                                                                                      \
        }                                                                                          \
        *tn_m_ = (Map){tn_old_.length, tn_to_, tn_t_};                                             \
        tn_free(tn_old_.tn_entries_);                                                              \
    }) TN_INLINE_ V *tn_mut tn_from(1) tn_map_entry_##Map(Map *tn_mut tn_from(2) tn_m_, K tn_key_) \
        TN_BODY_({                                                                                 \
            if (TN_UNLIKELY_(!tn_m_->tn_table_.room))                                              \
                tn_map_grow_##Map(tn_m_);                                                          \
            uint64_t tn_hash_ = tn_hash_key_##K(tn_view_##K(&tn_key_), tn_m_->tn_table_.seed);     \
            Entry *tn_e_ = tn_map_find_##Map(tn_m_, tn_view_##K(&tn_key_), tn_hash_);              \
            if (tn_e_) {                                                                           \
                tn_drop_##K(&tn_key_);                                                             \
                return &tn_e_->value;                                                              \
            }                                                                                      \
            tn_e_ = &tn_m_->tn_entries_[tn_table_claim_(&tn_m_->tn_table_, tn_hash_)];             \
            tn_m_->length++;                                                                       \
            TN_STORE_(K, (void *)&tn_e_->key, tn_key_);                                            \
            return (V *)__builtin_memset((void *)&tn_e_->value, 0, sizeof(V));                     \
        }) TN_INLINE_ bool tn_map_insert_##Map(Map *tn_mut tn_from(2, 3) tn_m_, K tn_key_,         \
                                               V tn_value_) TN_BODY_({                             \
            size_t tn_before_ = tn_m_->length;                                                     \
            V *tn_place_ = tn_map_entry_##Map(tn_m_, tn_key_), tn_old_ = *tn_place_;               \
            TN_STORE_(V, tn_place_, tn_value_);                                                    \
            if (tn_m_->length != tn_before_)                                                       \
                return true;                                                                       \
            tn_drop_##V(&tn_old_);                                                                 \
            return false;                                                                          \
        }) TN_INLINE_ bool tn_map_take_##Map(Map *tn_mut tn_m_, tn_key_##K tn_key_,                \
                                             V *tn_mut tn_from(*1) tn_out_) TN_BODY_({             \
            Entry *tn_e_ = tn_map_look_##Map(tn_m_, tn_key_);                                      \
            if (!tn_e_)                                                                            \
                return false;                                                                      \
            K tn_old_key_ = tn_e_->key;                                                            \
            V tn_value_ = tn_e_->value;                                                            \
            tn_table_vacate_(&tn_m_->tn_table_, (size_t)(tn_e_ - tn_m_->tn_entries_));             \
            tn_m_->length--;                                                                       \
            tn_drop_##K(&tn_old_key_);                                                             \
            tn_drop_##V(tn_out_ ? tn_out_ : &tn_value_);                                           \
            if (tn_out_)                                                                           \
                TN_STORE_(V, tn_out_, tn_value_);                                                  \
            return true;                                                                           \
        })

/* A loop's variables must have one type, so the map goes round it as a pointer to an entry. */
#define TN_MAP_WALKS_(Map, K, V, Entry)                                                            \
    TN_INLINE_ const Entry *tn_ref tn_map_start_get_##Map(const Map *tn_ref tn_m_) TN_BODY_({      \
        return (const Entry *)(const void *)tn_m_;                                                 \
    }) TN_INLINE_ Entry *tn_mut tn_map_start_get_mut_##Map(Map *tn_mut tn_m_) TN_BODY_({           \
        return (Entry *)(void *)tn_m_;                                                             \
    }) TN_INLINE_ Entry *tn_map_next_##Map(const void *tn_all_, const Entry *tn_last_) TN_BODY_({  \
        const Map *tn_m_ = (const Map *)tn_all_;                                                   \
        size_t tn_slot_ = tn_table_next_(                                                          \
            &tn_m_->tn_table_, tn_last_ ? (size_t)(tn_last_ - tn_m_->tn_entries_) + 1 : 0);        \
        return tn_slot_ == SIZE_MAX ? NULL : &tn_m_->tn_entries_[tn_slot_];                        \
    }) TN_INLINE_ void tn_release_##Map(Map *tn_m_) TN_BODY_({                                     \
        Map tn_old_ = tn_take(tn_m_);                                                              \
        for (Entry *tn_e_ = NULL; (TN_TRAITS_(K) | TN_TRAITS_(V)) & TN_DROPS &&                    \
                                  (tn_e_ = tn_map_next_##Map(&tn_old_, tn_e_));) {                 \
            tn_drop_##K((K *)&tn_e_->key);                                                         \
            tn_drop_##V(&tn_e_->value);                                                            \
        }                                                                                          \
        tn_free(tn_old_.tn_entries_);                                                              \
    }) TN_INLINE_ void tn_parts_##Map(void *tn_all_, tn_part_visitor *tn_visit_,                   \
                                      void *tn_context_) TN_BODY_({                                \
        for (Entry *tn_e_ = NULL; (tn_e_ = tn_map_next_##Map(tn_all_, tn_e_));) {                  \
            tn_visit_(tn_context_, tn_type_##K(), (void *)&tn_e_->key, 1);                         \
            tn_visit_(tn_context_, tn_type_##V(), (void *)&tn_e_->value, 1);                       \
        }                                                                                          \
    })

#endif
