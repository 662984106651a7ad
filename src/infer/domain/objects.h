/* What can happen to an object. Each takes any pointer into it, and ignores what is no object.
 *
 * `inner` is where it happens within the current call, or NULL. Losing track of an object always
 * errs towards silence: what has escaped cannot leak.
 */
#ifndef TENURE_INFER_DOMAIN_OBJECTS_H
#define TENURE_INFER_DOMAIN_OBJECTS_H

#include "infer/domain/walk.h"

/* A new resource, owned here. It may yet turn out to be NULL. */
const Term *acquire(Walk *walk, State *state, uint32_t which, uint8_t family, const Site *inner);

void use(Walk *walk, State *state, const Term *pointer, bool is_sure, const Site *inner);

typedef struct {
    uint8_t family;
    uint32_t flags; /* HELD_MOVED, HELD_HANDLE */
    const Site *inner;
} Release;

void release(Walk *walk, State *state, const Term *pointer, Release how);
/* A function without source becomes the owner. */
void hand_over(Walk *walk, State *state, const Term *value);
void count_change(Walk *walk, State *state, const Term *pointer, int change, const Site *inner);

/* See the flags of the same names. */
void escape(Walk *walk, State *state, const Term *value);
void drain(Walk *walk, State *state, const Term *pointer);
void havoc_scalars(Walk *walk, State *state, const Term *pointer);
/* With no set, every slot is disturbed. */
void clobber(Walk *walk, State *state, const Term *pointer, const SlotSet *disturbed);

/* Pointers were taken from the slot, anywhere below the object; with slot 0, from the object. */
void take_from(Walk *walk, State *state, const Term *object, Slot slot);

/* The slots may have changed in any object that other code can reach. */
void clobber_outside(Walk *walk, State *state, const SlotSet *disturbed);

/* Sets a flag such as HELD_ESCAPED on an input. One that is far from the parameters gets no
 * holding: its slot counts as disturbed instead. */
void mark_input(Walk *walk, State *state, const Term *object, uint32_t flag);

/* Callers will not be told of the cell, so they must expect its place to have changed. */
void note_unlisted_write(Walk *walk, State *state, const Cell *cell);

/* Removes the forgotten cells of outside objects, which then read as they did on entry. */
void drop_forgotten(Walk *walk, State *state);

/* The cell now has an unknown value, and the old one has escaped. No cell moves. */
void forget_cell(Walk *walk, State *state, uint32_t index);

#endif
