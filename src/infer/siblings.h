/* Faults that show only when the returns of one function are set side by side. */
#ifndef TENURE_INFER_SIBLINGS_H
#define TENURE_INFER_SIBLINGS_H

#include "infer/walk.h"

void siblings_compare_exits(Walk *walk);

#endif
