/* The place that a patch is about, such as `item->name`, and how other places are tied to it. */
#ifndef TENURE_FIX_SUBJECT_H
#define TENURE_FIX_SUBJECT_H

#include "fix/callees.h"

/* What the place holds on one path. */
typedef enum {
    HOLD_UNSET,     /* no value, or its declaration was not passed */
    HOLD_DECLARED,  /* no value, though an initialiser would have run */
    HOLD_EMPTY,     /* NULL, or a negative descriptor */
    HOLD_OWNED,     /* a new object, or nothing */
    HOLD_INHERITED, /* what an owning field or parameter came with */
    HOLD_OUTPUT,    /* a new object, if the call that got its address has set it */
    HOLD_FOREIGN,   /* something that may be borrowed */
    HOLD_GIVEN,     /* an object that may be kept elsewhere too */
    HOLD_RELEASED,
    /* These come of a change that is being tried. */
    HOLD_PATCHED, /* released by it */
    HOLD_CLEARED, /* emptied by it */
    HOLD_MOVED,   /* emptied by a mark, which the function's own code must not notice */
    HOLD_DUE,     /* its release was put off */
} Hold;

#define HOLDS(hold) (1U << HOLD_##hold)
#define HOLDS_OBJECT (HOLDS(OWNED) | HOLDS(INHERITED))
#define HOLDS_NO_VALUE (HOLDS(UNSET) | HOLDS(DECLARED))

typedef enum {
    TIE_NONE,
    TIE_SELF,
    TIE_OWNER, /* `item`, for `item->name` */
    TIE_INDEX, /* `i`, for `items[i]` */
} Tie;

typedef struct {
    const Function *function;
    const char *spelling;
    const char *root_name;
    LocalId root; /* RESULT_LOCAL for a global */
    const Unit *type_unit;
    const Type *type;
    const Member *member; /* or NULL */
    Slot slot;            /* of that field, or of a global; else 0 */
    uint8_t *ties;        /* Tie, by place from the body's first */
    bool is_indirect;     /* it outlives the function */
    bool field_owns;

    /* The caller sets what it knows of these. */
    Position origin;     /* of the call that made the object */
    bool origin_is_sure; /* the program releases what that function returns */
    Maker usual_maker;   /* of what its field or global holds */
    Hold at_entry;
    const void *releaser;       /* its call_identity */
    const Entity *destructor;   /* the same, unless it is called through a pointer */
    bool is_shallow;            /* the releaser leaves alone what the object points to */
    bool is_initialised;        /* the declaration is taken to empty it */
    bool is_cleared;            /* so is a release before a call that is to refill it */
    const Syntax *owner_goes;   /* this statement releases the owner */
    bool goes_with_owner;       /* a patch releases the owner right after it */
    const Statement **harmless; /* calls that are taken to keep nothing; NULL ends them */
    bool trusts_unknown_calls;  /* so is each call of unknown effect */
    const Site *moves;          /* a patch empties it at these */
    uint32_t move_count;
    Site flagged; /* if it has steps, only paths that have passed it are seen and changed */
    bool follows_unflagged; /* only the other paths are seen */
} Subject;

/* False when the text names no place that can be used at the position. */
bool subject_find(Subject *subject, const Function *function, const char *spelling, Position at);

bool subject_of_place(Subject *subject, const Function *function, PlaceId place);

/* Says whether its field or global owns what it comes with. */
void subject_set_owning(Subject *subject, bool owns);

static inline bool subject_trusts(const Subject *subject, const Statement *call) {
    const Statement **known = subject->harmless;
    while (known && *known && *known != call)
        known++;
    return known && *known;
}

static inline Tie subject_tie(const Subject *subject, PlaceId place) {
    return place.index ? subject->ties[place.index - subject->function->body->places.first]
                       : TIE_NONE;
}

static inline bool subject_is_descriptor(const Subject *subject) {
    return subject->type->kind == TYPE_INTEGER;
}

/* By GLib's convention, whatever sets a `GError *` through its address leaves a new one there. */
static inline bool subject_is_error(const Subject *subject) {
    return !subject->is_indirect && points_to(subject->type_unit, subject->type, "_GError");
}

/* `NULL` or `-1`. */
static inline const char *subject_nothing(const Subject *subject) {
    return subject_is_descriptor(subject) ? "-1" : "NULL";
}

/* `p = NULL;` */
static inline const char *subject_clearing(const Subject *subject) {
    return pool_format(subject->function->pool, "%s = %s;", subject->spelling,
                       subject_nothing(subject));
}

#endif
