#include "track.h"

int player_queue(struct player *p, struct track *t) {
    struct track *held = track_ref(t);
    if (held->seconds <= 0 || p->queued == 2) {
#ifdef FIXED
        track_unref(held);
#endif
        return -1;
    }
    p->queue[p->queued++] = held;
    return 0;
}

void player_stop(struct player *p) {
    while (p->queued)
        track_unref(p->queue[--p->queued]);
}
