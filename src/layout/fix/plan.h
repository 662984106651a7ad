/* What the parts of `--fix` share. */
#ifndef TENURE_LAYOUT_FIX_PLAN_H
#define TENURE_LAYOUT_FIX_PLAN_H

#include "layout/facts.h"
#include "layout/fix/body.h"
#include "layout/fix/fix.h"

/* A struct that could be smaller. */
typedef struct {
    Layout layout;
    size_t offset;
    const json_t *field_offsets;
    const char *refusal; /* NULL while it is to be changed */
    Order order;
    Edit edit;
    uint64_t new_size;
} Candidate;

typedef struct {
    const Project *project;
    const FixOptions *options;
    Catalog *catalog; /* holds texts and layouts */
    GArray *facts;
    GHashTable *facts_by_type; /* arrays of pointers into `facts` */
    GHashTable *holders;       /* by type: the facts that say what holds or carries it */
    GHashTable *defined, *parsed;
    GHashTable *contents; /* GBytes by path, each followed by a NUL */
    GHashTable *layouts,
        *layouts_by_start; /* all structs, by their name and by their first field's */
    GPtrArray *inactive;   /* the facts of that kind */
    GHashTable *mentions;  /* by the name of a type: the paths of unparsed files that have it */
    GPtrArray *candidates;
} Plan;

/* The text of a file, read once. Empty if it cannot be read. */
const char *plan_text(Plan *plan, const char *path, size_t *size);

/* The array that an index has for the type; never NULL. */
const GPtrArray *plan_lookup(GHashTable *index, const char *type);

/* Relative to the working folder, where that is above it. */
const char *plan_short_path(Plan *plan, const char *path);

/* hazards.c: each returns NULL, or why the struct must be left alone. */
const char *find_hazard(Plan *plan, const Layout *layout);
/* Holds in place the first and last fields that the code may rely on, and says which in `note`. */
void pin_fields(Plan *plan, Layout *layout, const char **note);

/* surroundings.c: what the parser did not see. */
bool is_among_inputs(const Plan *plan, const char *path);
const char *why_not_writable(Plan *plan, const char *path);
const char *why_public(Plan *plan, const char *path);
const char *find_unseen_use(Plan *plan, const char *type, const char *defined_in);

/* neighbours.c: fills `mentions`. */
void index_neighbours(Plan *plan);

static inline const Fact *fact_at(const GPtrArray *facts, guint index) {
    return facts->pdata[index];
}

#endif
