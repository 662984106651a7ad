/* A unit for another checkout of its project. */
#ifndef TENURE_IR_MOVE_H
#define TENURE_IR_MOVE_H

#include <tenure/annotations.h>

#include "base/moving.h"
#include "ir/ir.h"

/* The packed unit, with its paths moved. */
GBytes *tn_own unit_move(const Unit *unit, Move move);

#endif
