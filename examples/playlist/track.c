/* Tracks, read from lines such as "Blue in Green|337". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "playlist.h"

struct track *track_parse(const char *line) {
    char *title = copy_title(line);
    const char *bar = strchr(line, '|');
    if (!bar)
        return NULL;
    struct track *track = xmalloc(sizeof *track);
    track->title = title;
    track->seconds = atoi(bar + 1);
    return track;
}

void track_free(struct track *track) {
    free(track->title);
    free(track);
}

/* A track that does not fit is thrown away. */
int track_queue(struct track *track, int seconds_left) {
    if (track->seconds > seconds_left) {
        track_free(track);
        return -1;
    }
    printf("queued %s\n", track->title);
    return 0;
}
