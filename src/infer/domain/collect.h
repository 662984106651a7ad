/* Finds what a state can no longer reach. An owned object among that is a leak. */
#ifndef TENURE_INFER_DOMAIN_COLLECT_H
#define TENURE_INFER_DOMAIN_COLLECT_H

#include "infer/domain/walk.h"

void collect_leaks(Walk *walk, State *state);

/* The same without a report, after a join or a summary has lost the way to an object. */
void collect_orphans(Walk *walk, State *state);

/* Drops all that cannot matter from a position on, or, with NO_POSITION, after the last local is
 * gone. A dead variable stays only while it is the last to hold an owned object, so that the leak
 * is reported where the user sees it. */
void collect_garbage(Walk *walk, State *state, uint32_t position);

/* Makes a large state small: the track of all but its newest objects is lost, and so are its oldest
 * facts. */
void collect_oldest(Walk *walk, State *state);

#endif
