/* Entries live in a red-black tree and a splay tree made by the macros of tree.h. */
#pragma once

#include <bsd/sys/tree.h>

struct entry {
    RB_ENTRY(entry) by_key;
    int key;
    char *text;
};

struct recent {
    SPLAY_ENTRY(recent) by_use;
    int key;
};

RB_HEAD(entries, entry);
SPLAY_HEAD(recents, recent);

void entry_add(struct entries *all, int key);
void entry_forget(struct entries *all, int key);
void entries_clear(struct entries *all, int from_root);
void use_trees(int count);
