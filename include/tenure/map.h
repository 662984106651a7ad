/* Hash maps and sets, which own their keys and values.
 *
 *     TN_MAP(Ages, tn_string, int);
 *     tn_local(Ages) ages = {0};
 *     tn_map_insert(Ages, &ages, tn_string_format("Ada"), 36);
 *     const int *tn_ref age = tn_map_get(Ages, &ages, tn_str_from("Ada"));
 *
 * A number is looked up by its value, any text by a tn_str, and a TN_KEY by a pointer. Inserting
 * moves the entries, and they are in no set order.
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
 * empty slot. So a slot that is freed in a group without one is only marked as deleted.
 *
 * A small entry lies in its slot. Larger ones are packed in the order that they came, and a slot
 * has only a number: what is touched at random is then a sixth of the size, or less. A removal
 * leaves a hole among them, which holds the number of the next hole. */
enum { TN_GROUP_ = 16, TN_SLOT_EMPTY_ = -1, TN_SLOT_DELETED_ = -128, TN_SMALL_ENTRY_ = 16 };

typedef signed char tn_group_ __attribute__((vector_size(TN_GROUP_), may_alias));

/* One block holds the entries, then the slots' numbers if they are packed, then the bytes. */
typedef struct {
    signed char *bytes;
    size_t mask; /* the number of groups, less one */
    size_t room; /* the empty slots that may still be filled */
    uint64_t seed;
    uint32_t hole; /* the first one's number, plus one */
} tn_slots_;

/* Makes `*table` an empty one with room for more than `length` entries, and gives their block. The
 * entries go in by tn_table_refill_, and tn_table_settle_ follows the last. */
void *tn_table_renew_(tn_slots_ *table, size_t length, size_t size, size_t align);

/* They lie backwards from the bytes, so a group's share a cache line. */
TN_ALWAYS_INLINE_ uint32_t *tn_table_number_(const tn_slots_ *table, size_t slot) {
    return (uint32_t *)(void *)table->bytes - 1 - slot;
}

TN_ALWAYS_INLINE_ size_t tn_table_place_(const tn_slots_ *table, size_t slot, size_t size) {
    return size > TN_SMALL_ENTRY_ ? *tn_table_number_(table, slot) : slot;
}

/* Its address does not wait for the group's bytes, so the two misses overlap. */
TN_ALWAYS_INLINE_ void tn_table_prefetch_(const tn_slots_ *table, size_t group, size_t size) {
    if (size > TN_SMALL_ENTRY_)
        __builtin_prefetch(tn_table_number_(table, group * TN_GROUP_));
}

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
    /* Without SSSE3 a word is spread in fewer steps than a byte. */
    typedef uint32_t tn_words_ __attribute__((vector_size(TN_GROUP_)));
    tn_words_ wanted = (tn_words_){0} + (unsigned char)byte * UINT32_C(0x01010101);
    return tn_group_bits_(tn_table_group_(table, group) == (tn_group_)wanted);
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
    size_t slot = group * TN_GROUP_ + (unsigned)__builtin_ctz(unused);
    table->room -= table->bytes[slot] == TN_SLOT_EMPTY_;
    table->bytes[slot] = tn_hash_byte_(hash);
    return slot;
}

/* The same in a table that is being filled anew. Keys then come to one group in a row, and loading
 * a group just after storing a byte of it would stall. So its last byte counts down the slots that
 * are taken, until it is taken itself. */
TN_ALWAYS_INLINE_ size_t tn_table_refill_(const tn_slots_ *table, uint64_t hash) {
    size_t group = hash & table->mask;
    for (size_t step = 1; TN_UNLIKELY_(table->bytes[group * TN_GROUP_ + TN_GROUP_ - 1] >= 0);
         step++)
        group = (group + step) & table->mask;
    signed char *bytes = table->bytes + group * TN_GROUP_;
    size_t taken = (size_t)(TN_SLOT_EMPTY_ - bytes[TN_GROUP_ - 1]--);
    bytes[taken] = tn_hash_byte_(hash);
    return group * TN_GROUP_ + taken;
}

void tn_table_settle_(const tn_slots_ *table);

/* Where the entry of a slot that was just claimed goes. */
TN_ALWAYS_INLINE_ void *tn_table_seat_(tn_slots_ *table, size_t slot, void *entries, size_t length,
                                       size_t size) {
    if (size <= TN_SMALL_ENTRY_)
        return (char *)entries + slot * size;
    uint32_t number = table->hole ? table->hole - 1 : (uint32_t)length;
    if (table->hole)
        __builtin_memcpy(&table->hole, (char *)entries + number * size, sizeof table->hole);
    *tn_table_number_(table, slot) = number;
    return (char *)entries + number * size;
}

TN_ALWAYS_INLINE_ void tn_table_vacate_(tn_slots_ *table, size_t slot, void *entry, size_t size) {
    bool ends_searches = tn_table_match_(table, slot / TN_GROUP_, TN_SLOT_EMPTY_);
    table->room += ends_searches;
    table->bytes[slot] = ends_searches ? TN_SLOT_EMPTY_ : TN_SLOT_DELETED_;
    if (size > TN_SMALL_ENTRY_) {
        __builtin_memcpy(entry, &table->hole, sizeof table->hole);
        table->hole = *tn_table_number_(table, slot) + 1;
    }
}

/* A bit for each slot in use in four groups, or those that there are. */
TN_ALWAYS_INLINE_ uint64_t tn_table_used_(const tn_slots_ *table, size_t first) {
    uint64_t used = 0;
    for (size_t i = 0; i < 4 && first + i <= table->mask; i++)
        used |= (uint64_t)(tn_group_bits_(tn_table_group_(table, first + i)) ^ 0xffff)
                << i * TN_GROUP_;
    return used;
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

typedef struct {
    const void *map;
    size_t slot; /* the next to look at */
} tn_cursor_;

/* A loop's variables must have one type, so its cursor goes round as a pointer to an entry. */
#ifndef __TENURE__
#define TN_MAP_EACH_(all, qualifier, role, how, Map, entry, map)                                   \
    for (qualifier tn_entry_##Map *all = (qualifier tn_entry_##Map *)(void *)&(                    \
             tn_cursor_){tn_map_start_##how##_##Map(map), 0},                                      \
                                  *entry;                                                          \
         (entry = tn_map_next_##Map((tn_cursor_ *)(uintptr_t)all));)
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
    TN_ALWAYS_INLINE_ Entry *tn_map_at_##Map(const Map *tn_m_, size_t tn_slot_) TN_BODY_({         \
        return (Entry *)tn_allocated_(                                                             \
            &tn_m_->tn_entries_[tn_table_place_(&tn_m_->tn_table_, tn_slot_, sizeof(Entry))],      \
            true);                                                                                 \
    }) TN_ALWAYS_INLINE_ Entry *tn_map_find_##Map(const Map *tn_m_, tn_key_##K tn_key_,            \
                                                  uint64_t tn_hash_, size_t *tn_slot_) TN_BODY_({  \
        const tn_slots_ *tn_t_ = &tn_m_->tn_table_;                                                \
        for (size_t tn_g_ = tn_hash_ & tn_t_->mask, tn_step_ = 1;;                                 \
             tn_g_ = (tn_g_ + tn_step_++) & tn_t_->mask) {                                         \
            for (unsigned tn_hits_ = tn_table_match_(tn_t_, tn_g_, tn_hash_byte_(tn_hash_));       \
                 tn_hits_; tn_hits_ &= tn_hits_ - 1) {                                             \
                tn_table_prefetch_(tn_t_, tn_g_, sizeof(Entry));                                   \
                *tn_slot_ = tn_g_ * TN_GROUP_ + (unsigned)__builtin_ctz(tn_hits_);                 \
                Entry *tn_e_ = tn_map_at_##Map(tn_m_, *tn_slot_);                                  \
                if (TN_LIKELY_(tn_equal_key_##K(tn_view_##K(&tn_e_->key), tn_key_)))               \
                    return tn_e_;                                                                  \
            }                                                                                      \
            if (TN_LIKELY_(tn_table_match_(tn_t_, tn_g_, TN_SLOT_EMPTY_)))                         \
                return NULL;                                                                       \
        }                                                                                          \
    }) TN_ALWAYS_INLINE_ Entry *tn_map_look_##Map(const Map *tn_m_, tn_key_##K tn_key_,            \
                                                  size_t *tn_slot_) TN_BODY_({                     \
        return tn_m_->length                                                                       \
                   ? tn_map_find_##Map(tn_m_, tn_key_,                                             \
                                       tn_hash_key_##K(tn_key_, tn_m_->tn_table_.seed), tn_slot_)  \
                   : NULL;                                                                         \
    }) TN_INLINE_ const V *tn_ref tn_from(1)                                                       \
        tn_map_get_##Map(const Map *tn_ref tn_m_, tn_key_##K tn_key_) TN_BODY_({                   \
            Entry *tn_e_ = tn_map_look_##Map(tn_m_, tn_key_, &(size_t){0});                        \
            return tn_e_ ? &tn_e_->value : NULL;                                                   \
        }) TN_INLINE_ V *tn_mut tn_from(1)                                                         \
            tn_map_get_mut_##Map(Map *tn_mut tn_m_, tn_key_##K tn_key_)                            \
                TN_BODY_({ return (V *)tn_map_get_##Map(tn_m_, tn_key_); })

/* What is dropped is out of the map by then, so its drop function finds the map whole. */
#define TN_MAP_CHANGES_(Map, K, V, Entry)                                                          \
    TN_ALWAYS_INLINE_ void tn_map_carry_##Map(Map *tn_to_, const Entry *tn_e_) TN_BODY_({          \
        tn_slots_ *tn_t_ = &tn_to_->tn_table_;                                                     \
        size_t tn_slot_ =                                                                          \
            tn_table_refill_(tn_t_, tn_hash_key_##K(tn_view_##K(&tn_e_->key), tn_t_->seed));       \
        __builtin_memcpy(                                                                          \
            tn_table_seat_(tn_t_, tn_slot_, tn_to_->tn_entries_, tn_to_->length++, sizeof(Entry)), \
            tn_e_, sizeof(Entry));                                                                 \
    }) __attribute__((unused, noinline)) static void tn_map_grow_##Map(Map *tn_m_) TN_BODY_({      \
        Map tn_old_ = *tn_m_;                                                                      \
        tn_slots_ tn_t_ = tn_old_.tn_table_;                                                       \
        Entry *tn_block_ =                                                                         \
            (Entry *)tn_table_renew_(&tn_t_, tn_old_.length, sizeof(Entry), _Alignof(Entry));      \
        Map tn_new_ = {0, tn_block_, {tn_t_.bytes, tn_t_.mask, tn_t_.room, tn_t_.seed, 0}};        \
        while (sizeof(Entry) > TN_SMALL_ENTRY_ && !tn_old_.tn_table_.hole &&                       \
               tn_new_.length < tn_old_.length)                                                    \
            tn_map_carry_##Map(&tn_new_, &tn_old_.tn_entries_[tn_new_.length]);                    \
        for (size_t tn_g_ = 0; tn_new_.length < tn_old_.length; tn_g_ += 4)                        \
            for (uint64_t tn_used_ = tn_table_used_(&tn_old_.tn_table_, tn_g_); tn_used_;          \
                 tn_used_ &= tn_used_ - 1)                                                         \
                tn_map_carry_##Map(                                                                \
                    &tn_new_, tn_map_at_##Map(&tn_old_, tn_g_ *TN_GROUP_ +                         \
                                                            (unsigned)__builtin_ctzll(tn_used_))); \
        tn_table_settle_(&tn_t_);                                                                  \
        *tn_m_ = tn_new_;                                                                          \
        tn_free(tn_old_.tn_entries_);                                                              \
    }) TN_INLINE_ V *tn_mut tn_from(1) tn_map_entry_##Map(Map *tn_mut tn_from(2) tn_m_,            \
                                                          K tn_key_) TN_BODY_({                    \
        if (TN_UNLIKELY_(!tn_m_->tn_table_.room))                                                  \
            tn_map_grow_##Map(tn_m_);                                                              \
        uint64_t tn_hash_ = tn_hash_key_##K(tn_view_##K(&tn_key_), tn_m_->tn_table_.seed);         \
        Entry *tn_e_ = tn_map_find_##Map(tn_m_, tn_view_##K(&tn_key_), tn_hash_, &(size_t){0});    \
        if (tn_e_) {                                                                               \
            tn_drop_##K(&tn_key_);                                                                 \
            return &tn_e_->value;                                                                  \
        }                                                                                          \
        tn_e_ = (Entry *)tn_table_seat_(&tn_m_->tn_table_,                                         \
                                        tn_table_claim_(&tn_m_->tn_table_, tn_hash_),              \
                                        tn_m_->tn_entries_, tn_m_->length++, sizeof(Entry));       \
        TN_STORE_(K, (void *)&tn_e_->key, tn_key_);                                                \
        return (V *)__builtin_memset((void *)&tn_e_->value, 0, sizeof(V));                         \
    }) TN_INLINE_ bool tn_map_insert_##Map(Map *tn_mut tn_from(2, 3) tn_m_, K tn_key_,             \
                                           V tn_value_) TN_BODY_({                                 \
        size_t tn_before_ = tn_m_->length;                                                         \
        V *tn_place_ = tn_map_entry_##Map(tn_m_, tn_key_), tn_old_ = *tn_place_;                   \
        TN_STORE_(V, tn_place_, tn_value_);                                                        \
        if (tn_m_->length != tn_before_)                                                           \
            return true;                                                                           \
        tn_drop_##V(&tn_old_);                                                                     \
        return false;                                                                              \
    }) TN_INLINE_ bool tn_map_take_##Map(Map *tn_mut tn_m_, tn_key_##K tn_key_,                    \
                                         V *tn_mut tn_from(*1) tn_out_) TN_BODY_({                 \
        size_t tn_slot_;                                                                           \
        Entry *tn_e_ = tn_map_look_##Map(tn_m_, tn_key_, &tn_slot_);                               \
        if (!tn_e_)                                                                                \
            return false;                                                                          \
        K tn_old_key_ = tn_e_->key;                                                                \
        V tn_value_ = tn_e_->value;                                                                \
        tn_table_vacate_(&tn_m_->tn_table_, tn_slot_, (void *)tn_e_, sizeof(Entry));               \
        tn_m_->length--;                                                                           \
        tn_drop_##K(&tn_old_key_);                                                                 \
        tn_drop_##V(tn_out_ ? tn_out_ : &tn_value_);                                               \
        if (tn_out_)                                                                               \
            TN_STORE_(V, tn_out_, tn_value_);                                                      \
        return true;                                                                               \
    })

#define TN_MAP_WALKS_(Map, K, V, Entry)                                                            \
    TN_INLINE_ const Entry *tn_ref tn_map_start_get_##Map(const Map *tn_ref tn_m_) TN_BODY_({      \
        return (const Entry *)(const void *)tn_m_;                                                 \
    }) TN_INLINE_ Entry *tn_mut tn_map_start_get_mut_##Map(Map *tn_mut tn_m_) TN_BODY_({           \
        return (Entry *)(void *)tn_m_;                                                             \
    }) TN_INLINE_ Entry *tn_map_next_##Map(tn_cursor_ *tn_c_) TN_BODY_({                           \
        const Map *tn_m_ = (const Map *)tn_c_->map;                                                \
        if (sizeof(Entry) > TN_SMALL_ENTRY_ && !tn_m_->tn_table_.hole)                             \
            return tn_c_->slot < tn_m_->length ? &tn_m_->tn_entries_[tn_c_->slot++] : NULL;        \
        size_t tn_slot_ = tn_table_next_(&tn_m_->tn_table_, tn_c_->slot);                          \
        tn_c_->slot = tn_slot_ + 1;                                                                \
        return tn_slot_ == SIZE_MAX ? NULL : tn_map_at_##Map(tn_m_, tn_slot_);                     \
    }) TN_INLINE_ void tn_release_##Map(Map *tn_m_) TN_BODY_({                                     \
        Map tn_old_ = tn_take(tn_m_);                                                              \
        tn_cursor_ tn_c_ = {&tn_old_, 0};                                                          \
        for (Entry * tn_e_;                                                                        \
             (TN_TRAITS_(K) | TN_TRAITS_(V)) & TN_DROPS && (tn_e_ = tn_map_next_##Map(&tn_c_));) { \
            tn_drop_##K((K *)&tn_e_->key);                                                         \
            tn_drop_##V(&tn_e_->value);                                                            \
        }                                                                                          \
        tn_free(tn_old_.tn_entries_);                                                              \
    }) TN_INLINE_ void tn_parts_##Map(void *tn_all_, tn_part_visitor *tn_visit_,                   \
                                      void *tn_context_) TN_BODY_({                                \
        tn_cursor_ tn_c_ = {tn_all_, 0};                                                           \
        for (Entry * tn_e_; (tn_e_ = tn_map_next_##Map(&tn_c_));) {                                \
            tn_visit_(tn_context_, tn_type_##K(), (void *)&tn_e_->key, 1);                         \
            tn_visit_(tn_context_, tn_type_##V(), (void *)&tn_e_->value, 1);                       \
        }                                                                                          \
    })

#endif
