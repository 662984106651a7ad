/* Which parts of `for (a; b; c)` are there. libclang just leaves the absent ones out. */
#ifndef TENURE_FRONT_FOR_HEADERS_H
#define TENURE_FRONT_FOR_HEADERS_H

#include "front/flow.h"

enum { FOR_START = 1, FOR_CONDITION = 2, FOR_STEP = 4 };

unsigned for_header_parts(Flow *flow, Node *loop);

#endif
