/* What the parts of `--fix` share. */
#ifndef TENURE_LAYOUT_FIX_PLAN_H
#define TENURE_LAYOUT_FIX_PLAN_H

#include "layout/facts.h"
#include "layout/fix/body.h"
#include "layout/fix/fix.h"
#include "layout/fix/graph.h"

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
    GHashTable *holders;       /* by type: the facts that say what holds it */
    GHashTable *parsed;
    GHashTable *contents; /* GBytes by path, each followed by a NUL */
    GHashTable *layouts;  /* all structs, by name */
    Graph *graph;
    GHashTable *targets; /* its records, by name */
    GPtrArray *candidates;
} Plan;

/* The text of a file, read once. Empty if it cannot be read. */
const char *plan_text(Plan *plan, const char *path, size_t *size);

/* The array that an index has for the type; never NULL. */
const GPtrArray *plan_lookup(GHashTable *index, const char *type);

/* Relative to the working folder, where that is above it. */
const char *plan_short_path(Plan *plan, const char *path);

bool plan_has_fact(const Plan *plan, const char *type, FactKind kind);

/* What must hold in the new order of a struct that may be reordered. */
typedef struct {
    uint32_t leading_fields; /* its address may be used as that of another type that has these */
    bool may_be_allocated;   /* and so with room after it */
    List *lent;              /* the names of fields that a library may take for an array's start */
} Anchors;

/* hazards.c and addresses.c: each returns NULL, or why the struct must be left alone. */
const char *find_hazard(Plan *plan, const Layout *layout, Anchors *anchors);
const char *find_address_hazard(Plan *plan, const Layout *layout, Anchors *anchors);
const char *find_parted_run(Plan *plan, const Candidate *candidate, const Anchors *anchors);
/* Holds in place the first and last fields that the code may rely on, and says which in `note`. */
void pin_fields(Plan *plan, Layout *layout, const Anchors *anchors, const char **note);

/* surroundings.c: what the files around a struct say of it. */
const char *why_not_writable(Plan *plan, const char *path);
const char *why_public(Plan *plan, const char *path);

/* hidden.c: adds to the graph and the facts what the text that was not parsed could do. */
bool mark_mentions(Plan *plan, GError **error);

static inline const Fact *fact_at(const GPtrArray *facts, guint index) {
    return facts->pdata[index];
}

#endif
