/* A playlist, with two faults for `tenure check` to find. Neither can be seen in one file alone. */
#ifndef PLAYLIST_H
#define PLAYLIST_H

#include <stddef.h>

struct track {
    char *title;
    int seconds;
};

void *xmalloc(size_t size);
char *copy_title(const char *line);

struct track *track_parse(const char *line);
void track_free(struct track *track);
int track_queue(struct track *track, int seconds_left);

#endif
