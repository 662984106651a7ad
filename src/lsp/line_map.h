/* Where the lines of a text are after it has been edited, in any number of places. */
#ifndef TENURE_LSP_LINE_MAP_H
#define TENURE_LSP_LINE_MAP_H

#include <glib.h>
#include <stdint.h>
#include <tenure/annotations.h>

/* For each line of `before`, its line in `after` as a uint32_t. Both count from 0. A line that was
 * changed or deleted gets the place of its neighbours. */
GArray *tn_own line_map_new(GBytes *before, GBytes *after);

#endif
