/* The table moves its slots to a new block while the caller holds one. */
#pragma once

struct slot {
    int key, count;
};

struct tally {
    struct slot *slots;
    int used, size;
};

struct slot *tally_slot(struct tally *t, int key);
void tally_pair(struct tally *t, int a, int b);
