/* Loading again overwrites a global that still owns. */
#pragma once

struct theme {
    char *name;
    int contrast;
};

void theme_unload(void);
int theme_load(const char *name);
void theme_start(const char *preferred);
