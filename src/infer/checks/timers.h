/* A record that is the data of a timer or watch, and that keeps its number, must cancel it before
 * it is released.
 *
 *     pot->alarm = g_timeout_add(180, on_steeped, pot);      ...      free(pot);
 *
 * Only the text is read: the fault is that no way to the release so much as mentions the number.
 */
#ifndef TENURE_INFER_CHECKS_TIMERS_H
#define TENURE_INFER_CHECKS_TIMERS_H

#include "infer/domain/walk.h"
#include "report/finding.h"

void timers_report(const Knowledge *knowledge, Report *report);

#endif
