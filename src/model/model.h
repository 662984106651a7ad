/* What a function without source does, as models/README.md describes it. */
#ifndef TENURE_MODEL_MODEL_H
#define TENURE_MODEL_MODEL_H

#include <glib.h>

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
} Family;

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
    ACTION_SINK, /* takes whatever its target owns */
} ActionKind;

typedef struct {
    uint8_t kind;   /* ActionKind */
    uint8_t detail; /* a family, or an argument's number */
} Action;

enum { MODEL_PARAMETERS = 12 };

typedef struct {
    Action parameters[MODEL_PARAMETERS];
    Action rest;
    uint8_t parameter_count;
    uint8_t family; /* of an owned result */
    /* Arguments, counted from 1; 0 for none. */
    uint8_t unless, same, from, never_when;
    bool is_owned, is_zeroed, is_static, is_stack, is_pure, is_cause;
    bool copies, fills, clears, redirects, never, replaces;
    bool has_success;
    Range success, failure;
} Model;

typedef struct Models Models;

/* The built-in models. */
Models *models_new(void);
void models_free(Models *models);

/* Adds a user's file, whose lines win over those already there. */
bool models_read(Models *models, const char *path, GError **error);

/* From the function's annotations, else by its name; else NULL. Not for several threads at once. */
const Model *models_find(Models *models, const Entity *function);

const char *models_family_name(const Models *models, uint8_t family);

static inline Action model_action(const Model *model, uint32_t argument) {
    return argument < model->parameter_count ? model->parameters[argument] : model->rest;
}

static inline bool family_is_integer(uint8_t family) {
    return family == FAMILY_DESCRIPTOR || family == FAMILY_OWNED_INTEGER;
}

#endif
