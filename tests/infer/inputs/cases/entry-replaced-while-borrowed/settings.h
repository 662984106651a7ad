/* A value that was looked up is used after its entry has been set again. */
#pragma once

struct setting {
    struct setting *next;
    int key;
    char *value;
};

struct settings {
    struct setting *first;
    struct setting *pager;
};

const char *pager_get(struct settings *s);
void pager_set(struct settings *s, const char *value);
void swap_setting(struct settings *s, const char *value);
