/* A reference is taken before a check that can refuse the track. */
#pragma once

struct track {
    int references;
    int seconds;
};

struct player {
    struct track *queue[2];
    int queued;
};

struct track *track_new(int seconds);
struct track *track_ref(struct track *t);
void track_unref(struct track *t);
int player_queue(struct player *p, struct track *t);
void player_stop(struct player *p);
