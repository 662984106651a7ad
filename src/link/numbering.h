/* Numbers fields and globals by their names, not by where they are first used.
 *
 * Sets of slots fold these numbers together, so findings depend on them. An edit within a function
 * thus leaves the analyses of unrelated functions as they were, and the cache can serve them.
 */
#ifndef TENURE_LINK_NUMBERING_H
#define TENURE_LINK_NUMBERING_H

#include <string.h>

#include "link/program.h"

/* Variables come first among the entities. Functions keep their order. */
void numbering_settle(Program *program);

/* How much of its name stays when lines move: an unnamed record is called `file:line`. */
static inline size_t record_stem_length(const Record *record) {
    return strcspn(record->name, ":");
}

#endif
