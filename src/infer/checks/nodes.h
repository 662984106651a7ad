/* Nodes that are taken out of a container and emptied, but never released themselves.
 *
 *     while ((job = queue->first)) { queue->first = job->next; free(job->name); }
 *
 * Paths do not follow a container's nodes, so this reads the text.
 */
#ifndef TENURE_INFER_CHECKS_NODES_H
#define TENURE_INFER_CHECKS_NODES_H

#include "infer/domain/walk.h"
#include "report/finding.h"

void nodes_report(const Knowledge *knowledge, Report *report);

#endif
