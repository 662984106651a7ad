/* Sets of fields and globals, small enough to keep several for each function.
 *
 * Past SLOT_SET_BITS, different slots share a bit: a set may then hold too much, never too little.
 */
#ifndef TENURE_LINK_SLOTS_H
#define TENURE_LINK_SLOTS_H

#include <string.h>

#include "link/program.h"

/* A field or a global, numbered together; 0 is neither. */
typedef uint32_t Slot;

static inline Slot member_slot(const Member *member) {
    return member ? member->number + 1 : 0;
}

static inline Slot global_slot(const Program *program, const Entity *global) {
    return program->member_count + global->number + 1;
}

static inline uint32_t slot_count(const Program *program) {
    return program->member_count + program->entity_count + 1;
}

static inline const Member *slot_member(const Program *program, Slot slot) {
    return slot && slot <= program->member_count ? program->members[slot - 1] : NULL;
}

static inline const Entity *slot_global(const Program *program, Slot slot) {
    return slot > program->member_count ? program->entities[slot - program->member_count - 1]
                                        : NULL;
}

/* The field or global that a place is, or is an element of. */
static inline Slot place_slot(const Program *program, const Module *module, PlaceId id) {
    const Place *place = unit_place(module->unit, id);
    while (place->kind == PLACE_INDEX)
        place = unit_place(module->unit, place->base);
    if (place->kind == PLACE_GLOBAL)
        return global_slot(program, module->entities[place->symbol.index]);
    return member_slot(place_member(module, id));
}

enum { SLOT_SET_BITS = 4096 };

typedef struct {
    uint64_t words[SLOT_SET_BITS / 64];
} SlotSet;

static inline void slots_add(SlotSet *set, Slot slot) {
    set->words[slot % SLOT_SET_BITS / 64] |= UINT64_C(1) << slot % 64;
}

static inline bool slots_have(const SlotSet *set, Slot slot) {
    return set->words[slot % SLOT_SET_BITS / 64] >> slot % 64 & 1;
}

static inline uint32_t slots_count(const SlotSet *set) {
    uint32_t count = 0;
    for (int i = 0; i < SLOT_SET_BITS / 64; i++)
        count += set->words[i] ? (uint32_t)__builtin_popcountll(set->words[i]) : 0;
    return count;
}

/* The set, modulo 64. */
static inline uint64_t slots_folded(const SlotSet *set) {
    uint64_t folded = 0;
    for (int i = 0; i < SLOT_SET_BITS / 64; i++)
        folded |= set->words[i];
    return folded;
}

static inline void slots_add_all(SlotSet *set, const SlotSet *more) {
    for (int i = 0; i < SLOT_SET_BITS / 64; i++)
        set->words[i] |= more->words[i];
}

#endif
