/* The models before they are bound to a program: lines, grouped into libraries. */
#ifndef TENURE_MODEL_CATALOG_H
#define TENURE_MODEL_CATALOG_H

#include "base/pool.h"
#include "model/model.h"

/* A name in a user's file. */
typedef struct {
    const char *path, *name;
    int number;
    bool is_used;
} Line;

/* A name, or a pattern of names, with its model. */
typedef struct {
    const char *name;
    const Model *model;
    Line *line; /* NULL when it is shipped */
} Entry;

typedef struct {
    const char *name; /* of a parameter; may be a pattern */
    Action action;
} NamedRole;

/* Lines that hold together. Those without `headers` hold for any function of the right name. */
typedef struct {
    const char *name;
    GPtrArray *headers;    /* patterns */
    GHashTable *by_name;   /* -> Entry */
    GPtrArray *patterns;   /* Entry; later ones win */
    GArray *named_roles;   /* NamedRole */
    GPtrArray *unread;     /* the shipped texts that have yet to be parsed */
    Line *line;            /* of a user's `library` */
    bool overrides_source; /* it is built with its users, as an RTOS is */
    bool needs_kernel;
} Library;

struct Models {
    Pool *pool;
    GPtrArray *shipped, *users; /* Library; the first shipped is libc */
    GPtrArray *lines;           /* Line */
    const char *families[UINT8_MAX + 1];
    unsigned next_named, next_counted;
    const Model **bound, **declared; /* by entity */
    const Model **of_member;
    uint64_t digest; /* of the families and of `of_member` */
};

/* Parses the library's shipped lines, if that has not been done. */
void library_load(Models *models, Library *library);

/* The number of a family, which is made if it is new. FAMILY_ANY once the numbers have run out. */
uint8_t family_number(Models *models, const char *name, bool is_counted);

#endif
