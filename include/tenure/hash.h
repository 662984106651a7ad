/* Keyed hashes, and the types that can be keys of a map.
 *
 * Each table has a secret seed of its own, so keys cannot be chosen to collide by someone who does
 * not see hashes. The hashes are not cryptographic, and differ between runs.
 */
#ifndef TENURE_HASH_H
#define TENURE_HASH_H

#include "builtin.h"

/* Makes the described type K a key, which is looked up by a `const K *`. `hash` is a
 * `uint64_t (const K *tn_ref, uint64_t seed)`, and `equal` a `bool (const K *tn_ref, const K
 * *tn_ref)`. */
#define TN_KEY(K, hash, equal) TN_USER_KEY_(K, hash, equal)

/* The high half of the product, folded onto the low one. */
TN_ALWAYS_INLINE_ uint64_t tn_fold_(uint64_t a, uint64_t b) {
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The fractions of the golden ratio and of pi, made odd. */
#define TN_MIX_A_ UINT64_C(0x9e3779b97f4a7c15)
#define TN_MIX_B_ UINT64_C(0x243f6a8885a308d3)

/* To hash several fields, pass each result as the next seed. */
TN_ALWAYS_INLINE_ uint64_t tn_hash_number(uint64_t number, uint64_t seed) {
    return tn_fold_(tn_fold_(number ^ seed, TN_MIX_A_), TN_MIX_B_);
}

TN_ALWAYS_INLINE_ uint64_t tn_load_(const char *bytes, size_t count) {
    uint64_t word = 0;
    __builtin_memcpy(&word, bytes, count);
    return word;
}

/* Both factors of each product are secret, so no input is known to make one of them 0. */
TN_ALWAYS_INLINE_ uint64_t tn_hash_str(tn_str text, uint64_t seed) {
    const char *at = text.data;
    size_t length = text.length;
    uint64_t state = tn_fold_(seed ^ length, TN_MIX_A_), first = 0, last = 0;
    if (length > 16) {
        for (size_t done = 0; done + 16 < length; done += 16)
            state = tn_fold_(tn_load_(at + done, 8) ^ seed, tn_load_(at + done + 8, 8) ^ state);
        first = tn_load_(at + length - 16, 8);
        last = tn_load_(at + length - 8, 8);
    } else if (length >= 8) {
        first = tn_load_(at, 8);
        last = tn_load_(at + length - 8, 8);
    } else if (length >= 4) {
        first = tn_load_(at, 4);
        last = tn_load_(at + length - 4, 4);
    } else if (length) {
        first = tn_load_(at, 1) << 8 | tn_load_(at + length / 2, 1);
        last = tn_load_(at + length - 1, 1);
    }
    return tn_fold_(tn_fold_(first ^ seed, last ^ state), TN_MIX_B_);
}

/* Most keys are short enough to be compared without a call. */
TN_ALWAYS_INLINE_ bool tn_same_text_(tn_str a, tn_str b) {
    size_t length = a.length;
    if (length != b.length)
        return false;
    if (length >= 8 && length <= 16)
        return !((tn_load_(a.data, 8) ^ tn_load_(b.data, 8)) |
                 (tn_load_(a.data + length - 8, 8) ^ tn_load_(b.data + length - 8, 8)));
    return !length || !__builtin_memcmp(a.data, b.data, length);
}

/* A key is hashed and compared as its view, which is also what a lookup takes. */
#define TN_KEY_(K, View, view, hash, equal)                                                        \
    typedef View tn_key_##K;                                                                       \
    TN_INLINE_ tn_key_##K tn_view_##K(const K *tn_key_) TN_BODY_({ return view; })                 \
        TN_INLINE_ uint64_t tn_hash_key_##K(tn_key_##K tn_a_, uint64_t tn_seed_)                   \
            TN_BODY_({ return hash; })                                                             \
                TN_INLINE_ bool tn_equal_key_##K(tn_key_##K tn_a_, tn_key_##K tn_b_)               \
                    TN_BODY_({ return equal; }) TN_END_

#define TN_NUMBER_KEY_(K)                                                                          \
    TN_KEY_(K, K, *tn_key_, tn_hash_number((uint64_t)tn_a_, tn_seed_), tn_a_ == tn_b_)
#define TN_TEXT_KEY_(K)                                                                            \
    TN_KEY_(K, tn_str, ((tn_str){tn_key_->data, tn_key_->length}), tn_hash_str(tn_a_, tn_seed_),   \
            tn_same_text_(tn_a_, tn_b_))

/* The user's hash is mixed again, so it only has to tell keys apart. */
#define TN_USER_KEY_(K, hash, equal)                                                               \
    TN_RESTATE_KEY_(K, hash, equal)                                                                \
    TN_KEY_(K, const K *tn_ref, tn_key_, tn_hash_number(hash(tn_a_, tn_seed_), tn_seed_),          \
            equal(tn_a_, tn_b_))

#ifdef __TENURE__
#define TN_RESTATE_KEY_(K, hash, equal)                                                            \
    __attribute__((weak)) uint64_t (*tn_proof_hash_##K)(const K *tn_ref, uint64_t) = hash;         \
    __attribute__((weak)) bool (*tn_proof_equal_##K)(const K *tn_ref, const K *tn_ref) = equal;
#else
#define TN_RESTATE_KEY_(K, hash, equal)
#endif

TN_NUMBER_KEY_(char);
TN_NUMBER_KEY_(int);
TN_NUMBER_KEY_(long);
TN_NUMBER_KEY_(size_t);
TN_NUMBER_KEY_(uint8_t);
TN_NUMBER_KEY_(uint32_t);
TN_NUMBER_KEY_(uint64_t);
TN_NUMBER_KEY_(int64_t);
TN_TEXT_KEY_(tn_str);
TN_TEXT_KEY_(tn_string);
TN_TEXT_KEY_(tn_box_str);

#endif
