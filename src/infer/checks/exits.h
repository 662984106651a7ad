/* Faults that show only when the returns of one function are set side by side. */
#ifndef TENURE_INFER_CHECKS_EXITS_H
#define TENURE_INFER_CHECKS_EXITS_H

#include "infer/domain/walk.h"

void siblings_compare_exits(Walk *walk);

#endif
