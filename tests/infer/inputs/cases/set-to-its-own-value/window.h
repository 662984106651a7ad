/* The setter frees the old name before copying the new, which may be the same string. */
#pragma once

struct window {
    char *name;
};

void window_rename(struct window *w, const char *name);
void window_refresh(struct window *w, const char *wanted);
