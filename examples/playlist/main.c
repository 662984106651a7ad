/* Fills an hour with the tracks that the arguments give. */
#include <stdio.h>

#include "playlist.h"

static int add_track(const char *line, int seconds_left) {
    struct track *track = track_parse(line);
    if (!track)
        return seconds_left;
    if (track_queue(track, seconds_left) < 0) {
        fprintf(stderr, "no room for %s\n", track->title);
        return seconds_left;
    }
    seconds_left -= track->seconds;
    track_free(track);
    return seconds_left;
}

int main(int argc, char **argv) {
    int seconds_left = 3600;
    for (int i = 1; i < argc; i++)
        seconds_left = add_track(argv[i], seconds_left);
    return 0;
}
