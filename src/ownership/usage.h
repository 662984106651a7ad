/* What the text of the whole program says about each field and global, before any path is followed.
 *
 * A field is a count of references when it only ever gets constants or steps of one, and some
 * function lowers it, tests it for zero, and then hands the object on or returns the answer.
 * A handle is a small record, passed by value, that points to a counted object.
 */
#ifndef TENURE_OWNERSHIP_USAGE_H
#define TENURE_OWNERSHIP_USAGE_H

#include "link/calls.h"

/* A function that gets the address of a field. */
typedef struct {
    const Entity *function;
    uint32_t argument;
} LinkUse;

enum { MOST_LINK_USES = 2, WORD = 8, WORDS_WITH_TEXT = 63 };

typedef struct {
    bool is_count : 1;
    bool is_address : 1;
    bool
        has_texts : 1; /* a global record; `constant` has a bit for each word that keeps its text */
    bool is_constant : 1; /* a scalar global that keeps its first value */
    /* For a field that is a list's link. The count is past the most when it is used in other ways.
     */
    uint8_t link_use_count;
    LinkUse link_uses[MOST_LINK_USES];
    int64_t constant; /* for a pointer, the slot of the variable that it points to */
} SlotUsage;

typedef struct {
    const Member *pointer;  /* the field that leads to the count; NULL when it is no handle */
    uint32_t bit_offset;    /* of that field, from the start of the handle */
    const Routine *release; /* the function that users call to give one up */
} Handle;

typedef struct {
    SlotUsage *slots;
    Handle *handles;        /* by record */
    bool *serves_release;   /* by routine: a handle's release function calls it */
    bool *precedes_handles; /* by routine: that, or it is one */
    const Routine **releases;
    uint32_t release_count;
} Usage;

/* The result lives as long as the graph. */
const Usage *usage_find(const CallGraph *graph);

static inline const Handle *usage_handle(const Usage *usage, const Module *module, TypeId type) {
    const Record *record = module->records[type.index];
    return record && usage->handles[record->number].release ? &usage->handles[record->number]
                                                            : NULL;
}

#endif
