/* Where the values of one body come from, by its text alone.
 *
 * A variable is taken to hold all that is ever assigned to it. Casts and pointer arithmetic keep a
 * value's source, and `*t` is `x` when `t` is `&x`.
 */
#ifndef TENURE_OWNERSHIP_SOURCES_H
#define TENURE_OWNERSHIP_SOURCES_H

#include <string.h>

#include "base/pool.h"
#include "link/program.h"

typedef enum {
    SOURCE_OTHER,
    SOURCE_PARAMETER,
    SOURCE_CALL,
    SOURCE_READ,    /* what a place other than a variable holds */
    SOURCE_ADDRESS, /* of a place */
} SourceKind;

typedef struct {
    SourceKind kind;
    union {
        uint32_t parameter;
        const Statement *call;
        PlaceId place;
    };
} Source;

enum { MOST_SOURCES = 16 };

/* NULL is no source. */
typedef struct {
    Source at[MOST_SOURCES];
    uint32_t count;
    bool is_shifted; /* by some bytes, on the way from one of them */
} Sources;

#define EACH_SOURCE(source, sources)                                                               \
    for (const Source *source = (sources).at; source != (sources).at + (sources).count; source++)

typedef struct {
    const Entity *function;
    const Module *module;
    const Unit *unit;
    const Body *body;
    const Statement *first, *end;
    const Block **blocks; /* by statement */
    /* Lists of assignments, as rows counted from 1 within the body. */
    uint32_t *last_assignment;    /* by local */
    uint32_t *earlier_assignment; /* by row */
} Text;

Text text_read(const Entity *function, Pool *pool);

void sources_of(const Text *text, const Operand *value, Sources *sources);
void sources_assigned(const Text *text, const Statement *assignment, Sources *sources);

/* The one assignment of a temporary; else NULL. */
const Statement *text_definition(const Text *text, const Operand *value);

/* The local that a value is, seen through temporaries that copy it; 0 for none. */
uint32_t text_variable(const Text *text, const Operand *value);

/* The field that a value is read from, seen through temporaries; it has index 0 for none. */
PlaceId text_field_read(const Text *text, const Operand *value);

/* The place whose address a value is; it has index 0 for none. */
PlaceId text_addressed(const Text *text, const Operand *value);

/* The pointer variable whose address is that argument of the call; 0 for none. */
uint32_t text_output(const Text *text, const Statement *call, uint32_t argument);

/* A comparison, or the distance between two pointers: its result leads to neither operand. */
bool statement_measures(const Text *text, const Statement *statement);

/* Is the statement `x = f(x)`? */
bool text_replaces_argument(const Text *text, const Statement *store);

/* The pointer through which a field or element is reached; no place for one of a variable. */
Operand text_base(const Text *text, PlaceId id);

/* The variable that holds that pointer; else 0. */
uint32_t text_base_variable(const Text *text, PlaceId place);

static inline const Place *text_place(const Text *text, PlaceId id) {
    return unit_place(text->unit, id);
}

/* NULL when the type is no pointer. */
static inline const Type *text_pointee(const Text *text, TypeId pointer) {
    const Type *type = unit_type(text->unit, pointer);
    return type->kind == TYPE_POINTER ? unit_type(text->unit, type->target) : NULL;
}

static inline const Operand *text_argument(const Text *text, const Statement *call, uint32_t i) {
    return &text->unit->arguments[call->arguments.first + i].value;
}

static inline uint32_t text_block_number(const Text *text, const Block *block) {
    return (uint32_t)(block - body_block(text->unit, text->body, (BlockId){0}));
}

/* 0 when the place is no local. The result is local 0, so it counts as none. */
static inline uint32_t text_local(const Text *text, PlaceId id) {
    return id.index && text_place(text, id)->kind == PLACE_LOCAL ? text_place(text, id)->local.index
                                                                 : 0;
}

/* Findings do not speak of the variables that macros declare. Such a one has the span of the whole
 * macro call. */
static inline bool local_is_users(const Unit *unit, const Local *local) {
    const char *name = unit_string(unit, local->name);
    return *name && (!local->span.in_macro || local->span.length == strlen(name));
}

static inline bool text_is_named(const Text *text, uint32_t local) {
    return local && body_local(text->unit, text->body, (LocalId){local})->name.index;
}

#endif
