/* A library's setter replaces a string without releasing the one before. */
#pragma once

struct profile {
    char *nick;
    char *avatar;
};

struct profile *profile_new(void);
void profile_free(struct profile *p);
int profile_set_nick(struct profile *p, const char *nick);
int profile_set_avatar(struct profile *p, const char *path);
