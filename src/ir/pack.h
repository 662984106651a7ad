/* A unit as one block of bytes, for a pipe or the cache. Only the same build can read it back. */
#ifndef TENURE_IR_PACK_H
#define TENURE_IR_PACK_H

#include <glib.h>
#include <tenure/annotations.h>

#include "ir/ir.h"

GBytes *tn_own unit_pack(const Unit *unit);

/* The unit points into the bytes, which must be aligned to 8. False if their size is wrong. */
bool unit_unpack(const void *bytes, size_t size, Unit *unit);

#endif
