/* The user's words for terms and sites. All text lives in the pool. */
#ifndef TENURE_INFER_DOMAIN_NAMES_H
#define TENURE_INFER_DOMAIN_NAMES_H

#include "infer/domain/state.h"
#include "ownership/sources.h"
#include "ownership/table.h"
#include "report/finding.h"

typedef struct {
    Pool *pool;
    const Program *program;
    const Entity *function; /* whose terms they are */
} Speller;

/* An expression such as `list->name`, without quotes; NULL when the user has none for it. */
const char *term_spelling(Speller speller, const Term *term);

/* The same for a place, and for an object of the function under analysis, as its text has them. */
const char *address_spelling(Speller speller, Address address);
const char *place_spelling(Pool *pool, const Text *text, PlaceId id);

/* Of the variables with that name, the last to be declared by that line; NULL for none. */
const Local *local_named(const Entity *function, const char *name, uint32_t line);
/* The record that a type is, through any pointers and arrays; else NULL. */
const Record *record_under(const Module *module, TypeId id);

Location site_location(const Site *site);
const Site *site_innermost(const Site *site);

/* ` (expand -> xstrdup -> strdup)`, or nothing for a call with no others inside. */
const char *site_chain(Pool *pool, const Site *site);

/* The variable if there is one, else the type, ready to stand in a sentence. Release with g_free.
 */
char *record_spelling(const Record *record, const char *variable);

static inline Location witness_location(Witness witness) {
    return span_location(witness.routine->function->module->unit, *witness.span);
}

#endif
