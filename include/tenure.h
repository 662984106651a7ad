/* libtenure: Rust's ownership types, a checked heap and two collectors, for C. Link -ltenure. */
#ifndef TENURE_H
#define TENURE_H

#include "tenure/annotations.h"
#include "tenure/arena.h"
#include "tenure/box.h"
#include "tenure/builtin.h"
#include "tenure/cell.h"
#include "tenure/channel.h"
#include "tenure/checked.h"
#include "tenure/closure.h"
#include "tenure/cycles.h"
#include "tenure/deque.h"
#include "tenure/dyn.h"
#include "tenure/enum.h"
#include "tenure/gc.h"
#include "tenure/heap.h"
#include "tenure/map.h"
#include "tenure/mutex.h"
#include "tenure/rc.h"
#include "tenure/scope.h"
#include "tenure/slice.h"
#include "tenure/str.h"
#include "tenure/thread.h"
#include "tenure/type.h"
#include "tenure/vec.h"

#endif
