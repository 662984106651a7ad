/* Which exits of a settled report are the ones that were recorded earlier?
 *
 * Pairing an entry with the wrong exit lets a new fault pass. So those that agree most are paired
 * first, and an exit that a comment or another record has answered still uses up its own entry.
 */
#ifndef TENURE_GATE_PAIRING_H
#define TENURE_GATE_PAIRING_H

#include <tenure/annotations.h>

#include "report/entries.h"

/* Exits that the entries answer are marked as old, and each entry that is used is emptied. */
typedef struct {
    Report *report;
    Recorder *recorder;
    json_t *entries;
    /* Whether this check covers a file, as entries name it. The function of an entry that it does
     * not cover has not moved: it is out of sight. */
    FileTest *is_covered;
    void *context;
} Pairing;

/* Entries of version 2, each of which answers one exit. */
void pair_exits(const Pairing *pairing);

/* first_version.c: entries without a `guard`, each of which answers all exits of one object. */
void pair_objects(const Pairing *pairing);

/* The values of some keys as one string, or NULL when one is missing. */
char *tn_own entry_key(const json_t *entry, const char *const *keys);

/* entry_key -> GQueue of the entries that have it, in their order. */
GHashTable *entries_index(json_t *entries, const char *const *keys);

/* The queue for this entry's key, or NULL. */
GQueue *entries_like(GHashTable *index, const json_t *entry, const char *const *keys);

#endif
