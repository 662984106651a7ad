/* What a function does to ownership when somebody says so, as docs/models.md describes it.
 *
 * A model is a role for each argument and a few facts about the result. Once the models are bound
 * to a program nothing in them changes, so any thread may read.
 */
#ifndef TENURE_MODEL_MODEL_H
#define TENURE_MODEL_MODEL_H

#include <glib.h>
#include <tenure/annotations.h>

#include "ir/range.h"
#include "link/program.h"

typedef enum {
    FAMILY_ANY, /* matches every other */
    FAMILY_MEMORY,
    FAMILY_DESCRIPTOR,
    FAMILY_FILE,
    FAMILY_PIPE,
    FAMILY_DIRECTORY,
    FAMILY_OWNED_INTEGER, /* an annotated handle */
    FAMILY_FIRST_NAMED,   /* from here on, objects of a library, which may share them */
    FAMILY_FIRST_COUNTED = 192,
} ResourceFamily;

typedef enum {
    ACTION_NONE,
    ACTION_READ,
    ACTION_WRITE,
    ACTION_KEEP,
    ACTION_DROP,
    ACTION_TAKE,
    ACTION_RESIZE,
    ACTION_OUT,
    ACTION_PAIR,
    ACTION_REGROW,
    ACTION_INTO,
    ACTION_ADVANCE,
    ACTION_SINK,    /* takes whatever its target owns */
    ACTION_CLEAR,   /* releases what its target holds, and leaves NULL there */
    ACTION_PUT,     /* moves argument `detail` into its target */
    ACTION_SCAN,    /* may pass on what its target holds */
    ACTION_OPERATE, /* works on a library's record during the call */
    ACTION_SHARE,   /* that, and it may take a reference of its own */
    ACTION_HOLD,    /* adds a reference, which is the caller's */
    ACTION_COUNT,   /* it points to a count in an object, which now has one reference */
    ACTION_LOWER,   /* that count goes down */
    ACTION_ITEM,    /* stored in the result, which does not release it */
    ACTION_ELEMENT, /* stored in argument 1, which releases it unless it is a holder */
    ACTION_RETAIN,  /* used after the call, and never released */
    ACTION_SIZE,
    ACTION_LENT,   /* by its type; binding leaves it only for the extra arguments */
    ACTION_FORMAT, /* by the format, whose Dialect is `detail` */
} ActionKind;

typedef enum { WHEN_ALWAYS, WHEN_SUCCESS, WHEN_FAILURE } When;

typedef enum {
    DIALECT_SCANF,
    DIALECT_PYTHON,
    DIALECT_VARIANT_GET,
    DIALECT_JSON,
    DIALECT_PYTHON_ARGUMENTS,
    DIALECT_PROPERTIES
} Dialect;

typedef struct {
    uint8_t kind;         /* ActionKind */
    uint8_t detail;       /* a family, or an argument's number */
    uint8_t when;         /* When */
    bool is_deep : 1;     /* a release takes what the object holds; an output has owned elements */
    bool needs_empty : 1; /* an output that is made only where there is none yet */
    bool is_lent : 1;     /* an output that is only borrowed */
    bool reads_old : 1;   /* an output that must have been cleared */
    const char *field;    /* OUT and CLEAR work on this field of the target, */
    const Member *member; /* which binding finds */
} Action;

/* What a call returns when it fails, if not NULL or -1 in the same value as a success. */
typedef enum { FAILS_PLAINLY, FAILS_WITH_NULL, FAILS_WITH_MINUS_ONE, FAILS_WITH_ERROR } Failing;

/* `argument & mask` is in the range. */
typedef struct {
    uint8_t argument;
    bool must_be_known; /* else a call for which it is open runs both ways */
    int64_t mask;       /* 0 for the whole argument */
    Range holds, fails;
} Guard;

typedef struct Model {
    const Action *parameters;
    Action rest;
    uint32_t parameter_count;
    uint8_t family; /* of a new result */
    /* Arguments, counted from 1; 0 for none. */
    uint8_t unless, same, from, never_when, part, inside, under, taken, null_with;
    uint8_t failing; /* Failing */
    bool is_owned, is_zeroed, is_static, is_stack, is_pure, is_cause;
    bool is_child; /* new, and released with argument `under` */
    bool is_borrowed, is_nonnull, is_null, is_optional, is_shared, is_floating, has_elements;
    bool is_holder;      /* a container that does not release its elements */
    bool has_failed;     /* it is not zero only if an earlier call has failed */
    bool tells_last;     /* it is not zero if a count has reached zero, and the caller releases */
    bool releases_child; /* what a parent would release too, and a destructor may unlink */
    bool is_unknown;     /* its callers decide whose the result is, as if there were no model */
    bool allocates;      /* it fails only when memory has run out */
    bool copies, fills, clears, redirects, never, replaces, cancels;
    bool may_call_back, is_shipped;
    bool has_success;
    Range success, failure;
    Guard guard;               /* of a case */
    const struct Model *cases; /* tried in order, before this one */
    const struct Model *next_case;
    const char *text;   /* the line without its names */
    const char *source; /* who says so, for `explain` */
} Model;

typedef struct Models Models;

/* The shipped models. A library's are read only once a program turns out to use it. */
Models *tn_own models_new(void);
void models_free(Models *tn_own models);

/* Adds a user's file, whose lines win over all others. */
bool models_read(Models *models, const char *path, GError **error);

/* By entity, the models that stand in for a function, or for a variable that points to one. */
const Model **models_bind(Models *models, const Program *program);

/* For a call through a field of a library's record, which a line names as `TAG.FIELD`; or NULL. */
const Model *models_of_member(const Models *models, const Member *member);

/* What the attributes or annotations of a function with source say; else NULL. */
const Model *models_declared(const Models *models, const Entity *function);

/* Differs whenever the entity's models, or the meaning of a family's number, do. */
uint64_t models_digest(const Models *models, const Entity *entity);

/* Calls `visit` for each name in a user's file, with whether the bound program has a use for it.
 * A `library` counts as one name, since no program uses the whole of one. */
typedef void LineVisitor(void *context, const char *path, int line, const char *name, bool is_used);
void models_visit_lines(const Models *models, LineVisitor *visit, void *context);

/* FAMILY_ANY for a name that no model in use has. */
uint8_t models_family(const Models *models, const char *name);
const char *models_family_name(const Models *models, uint8_t family);

/* Appends one clause a line. */
void model_explain(const Model *model, GString *out);

/* What ACTION_LENT comes to for an argument of this type. */
ActionKind action_for_lent(const Unit *unit, const Type *type, bool may_be_kept);

static inline Action model_action(const Model *model, uint32_t argument) {
    return argument < model->parameter_count ? model->parameters[argument] : model->rest;
}

static inline bool family_is_integer(uint8_t family) {
    return family == FAMILY_DESCRIPTOR || family == FAMILY_OWNED_INTEGER;
}

static inline bool family_is_counted(uint8_t family) {
    return family >= FAMILY_FIRST_COUNTED;
}

#endif
