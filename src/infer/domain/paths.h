/* Keeps the paths that meet at one point few, by joining those that differ least. */
#ifndef TENURE_INFER_DOMAIN_PATHS_H
#define TENURE_INFER_DOMAIN_PATHS_H

#include "infer/domain/walk.h"

typedef struct {
    State *first;
    uint32_t count;
    bool is_spread; /* no two of them agree on ownership */
} Paths;

typedef struct {
    uint32_t soft; /* past this many paths, join those that agree on ownership */
    uint32_t hard; /* past this many, join any */
} Limits;

void paths_add(Walk *walk, Paths *paths, State *state, Limits limits);

#endif
