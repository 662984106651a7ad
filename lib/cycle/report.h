/* Naming leaked cycles by type and field. */
#ifndef TENURE_CYCLE_REPORT_H
#define TENURE_CYCLE_REPORT_H

#include "table.h"

/* Prints the cycles among the slots from `first` on, which have no gaps, and gives their number. */
__attribute__((visibility("hidden"))) size_t tn_report_cycles(const Table *table, size_t first,
                                                              FILE *out);

#endif
