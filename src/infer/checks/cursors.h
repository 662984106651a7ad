/* Releases of a node that a pointer beside its list still leads to.
 *
 *     queue->head = job->next; free(job);        leaves `queue->tail` on the last job
 *
 * Paths do not follow a container's nodes, so this reads the text.
 */
#ifndef TENURE_INFER_CHECKS_CURSORS_H
#define TENURE_INFER_CHECKS_CURSORS_H

#include "infer/domain/walk.h"
#include "report/finding.h"

void cursors_report(const Knowledge *knowledge, Report *report);

#endif
