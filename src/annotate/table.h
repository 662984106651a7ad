/* Between proposals.c, which fills the table, and blame.c, which withdraws from it. */
#ifndef TENURE_ANNOTATE_TABLE_H
#define TENURE_ANNOTATE_TABLE_H

#include <tenure/annotations.h>

#include "annotate/proposals.h"

typedef struct {
    const char *file; /* interned */

    const char *at;
} Spot;

typedef struct {
    const char *word;
    GArray *spots; /* one for each declaration */
    bool is_withdrawn;
    bool was_tried; /* it is in the latest patches */
} Proposal;

struct Proposals {
    GHashTable *by_key;
    Sources *sources;
    FileTest *may_edit;
    void *context;
};

/* Position 0 is the result, and parameters count from 1. Release the keys with g_free. */
char *tn_own key_of_position(const Entity *function, uint32_t position);
char *tn_own key_of_member(const Member *member);

#endif
