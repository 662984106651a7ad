/* Trial deletion over a range of a thread's table. */
#ifndef TENURE_CYCLE_COLLECT_H
#define TENURE_CYCLE_COLLECT_H

#include "table.h"

#pragma GCC visibility push(hidden)

/* Frees the garbage in the slots from `first` on, and says how much there was. The survivors end
 * just before `table->young`; what drops allocate meanwhile comes after. */
size_t tn_collect_from(Table *table, size_t first);

/* Prints the cycles in all generations' garbage, frees nothing, and says how many there are. */
size_t tn_collect_report_only(Table *table, FILE *out);

#pragma GCC visibility pop

#endif
