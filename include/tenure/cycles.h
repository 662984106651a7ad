/* The cycle collector: frees Rc values that only keep each other alive.
 *
 * Each thread has its own. It tracks only values from which an Rc can be reached through described
 * fields, and runs by itself when enough of those have been made. TENURE_CYCLES=report in the
 * environment names on standard error each cycle that it frees, and those left at exit.
 */
#ifndef TENURE_CYCLES_H
#define TENURE_CYCLES_H

#include <stdio.h>

#include "macros.h"

typedef struct {
    size_t tracked;        /* values that the collector knows of now */
    size_t collections[3]; /* of the young generation; with the middle one; of all three */
    size_t freed, revived;
} tn_cycles_statistics;

/* Collects all generations now, and says how many values it freed. Inside a drop it does nothing.
 */
size_t tn_cycles_collect(void);

/* The young generation is collected when it has this many values; 0 means only on demand. Gives
 * the threshold that was in force. */
size_t tn_cycles_set_threshold(size_t count);

/* Frees nothing, but prints each kind of unreachable cycle by type and field:
 *
 *     tenure: 12 leaked cycles (36 values): Child.parent -> Parent.children -> Child
 *
 * Making any one of those links Weak breaks the cycle. Gives the number of cycles. */
size_t tn_cycles_report(FILE *out);

tn_cycles_statistics tn_cycles_stats(void);

#endif
