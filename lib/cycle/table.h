/* A thread's table of the Rc values that could be part of a cycle.
 *
 * The table is in order of age, so a generation is a range of slots, and a value is in it exactly
 * when its `slot` is. A value that dies by its count leaves a null, until its range is collected.
 * Slot 0 is never used.
 */
#ifndef TENURE_CYCLE_TABLE_H
#define TENURE_CYCLE_TABLE_H

#include <tenure/cycles.h>

#include "links.h"

#pragma GCC visibility push(hidden)

typedef LIST(RcHeader *) Headers;

typedef struct {
    Headers slots;
    size_t middle, young; /* where those generations start; the old one starts at 1 */
    size_t young_gaps, older_gaps;
    size_t threshold;
    size_t next_attention; /* the length at which to collect, or at least close the gaps */
    size_t old_after_full; /* the old generation's length after the last full collection */
    unsigned young_since_middle;
    bool collecting, reporting;
    tn_cycles_statistics statistics;
    Runs waiting; /* scratch space for collections */
    Headers found[2];
} Table;

extern __thread Table *tn_cycle_table __attribute__((tls_model("initial-exec")));

/* This thread's table, made on first use. */
Table *tn_table_get(void);

/* Closes the gaps from that slot on, which is not after the start of the young generation. */
void tn_table_pack(Table *table, size_t first);

static inline void table_put(Table *table, size_t slot, RcHeader *header) {
    table->slots.data[slot] = header;
    header->slot = (uint32_t)slot;
}

static inline void table_forget(RcHeader *header) {
    size_t slot = header->slot;
    if (!slot)
        return;
    Table *table = tn_cycle_table;
    if (!table || slot >= table->slots.length || table->slots.data[slot] != header)
        tn_panic("the Rc at %p is dropped on a thread that did not make it: use an Arc",
                 (void *)(header + 1));
    header->slot = 0;
    table->slots.data[slot] = NULL;
    if (slot < table->young) {
        table->older_gaps++;
    } else if (++table->young_gaps == table->slots.length - table->young) {
        table->slots.length = table->young;
        table->young_gaps = 0;
    }
}

#pragma GCC visibility pop

#endif
