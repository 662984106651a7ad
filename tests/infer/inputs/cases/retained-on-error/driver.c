#include "track.h"

int main(void) {
    struct player p = {0};
    struct track *t = track_new(0);
    player_queue(&p, t);
    track_unref(t);
    player_stop(&p);
    return 0;
}
