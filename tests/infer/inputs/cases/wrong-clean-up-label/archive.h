/* One failure jumps a label too far. */
#pragma once

struct archive {
    char *path;
    unsigned char *index;
    int entries;
};

int index_check(const unsigned char *index, int entries);
int path_check(const char *path);
int archive_open(const char *path, int entries, struct archive **out);
