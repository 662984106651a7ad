#include "tally.h"

void tally_pair(struct tally *t, int a, int b) {
    struct slot *first = tally_slot(t, a);
#ifdef FIXED
    first->count++;
#endif
    struct slot *second = tally_slot(t, b);
#ifndef FIXED
    first->count++;
#endif
    second->count++;
}
