/* Reads and writes memory. What was never written holds what it held on entry.
 *
 * Different inputs are taken to be different objects. Where that could make a released pointer seem
 * to be still in its list, the load gives an unknown instead.
 */
#ifndef TENURE_INFER_DOMAIN_MEMORY_H
#define TENURE_INFER_DOMAIN_MEMORY_H

#include "infer/domain/walk.h"

enum { POINTER_BITS = 64, WHOLE_OBJECT = INT32_MAX / 2 };

/* The place that a pointer points to. */
Address address_at(Walk *walk, const Term *pointer, uint32_t bits, Slot slot);
/* The place that many bits further on. */
Address address_moved(Walk *walk, Address address, int64_t bits);
const Term *address_pointer(Walk *walk, Address address);

const Term *load(Walk *walk, State *state, Address address, bool is_pointer);
/* The same without the cells: what the place holds if it was not written. */
const Term *load_unwritten(Walk *walk, const State *state, Address address, bool is_pointer);
void store(Walk *walk, State *state, Address address, const Term *value, Stepping stepping);

/* Removes the cells and fills in a place, as when a local ends. */
void erase(State *state, Address address);
void erase_object(State *state, const Term *root);
void fill_with(Walk *walk, State *state, Address address, const Term *content);
void store_zeros(Walk *walk, State *state, Address address);
void store_unknowns(Walk *walk, State *state, Address address);

/* Copies `from.bits` bits. The type, of `module`, may be NULL. */
void copy_memory(Walk *walk, State *state, Address to, Address from, const Module *module,
                 const Type *type);

#endif
