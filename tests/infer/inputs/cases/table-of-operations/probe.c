#include "store.h"

long probe_size(const char *name) {
    const struct store_ops *ops = *name == '-' ? &counter_store : &name_store;
    void *state = ops->begin(name);
    if (!state)
        return -1;
    long size = ops->size(state);
    if (size < 0) {
#ifdef FIXED
        ops->end(state);
#endif
        return -1;
    }
    ops->end(state);
    return size;
}
