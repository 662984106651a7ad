/* The table takes the entry only when the key is new. */
#pragma once

struct guest {
    struct guest *next;
    char *name;
};

struct guests {
    struct guest *buckets[8];
};

int guests_insert(struct guests *all, struct guest *g);
void guest_free(struct guest *g);
void guests_clear(struct guests *all);
int guest_invite(struct guests *all, const char *name);
