/* The user's words for terms and sites. All text lives in the pool. */
#ifndef TENURE_INFER_DOMAIN_NAMES_H
#define TENURE_INFER_DOMAIN_NAMES_H

#include "infer/domain/term.h"
#include "ownership/sources.h"
#include "ownership/table.h"
#include "report/finding.h"

/* An expression such as `list->name`, without quotes; NULL when the user has none for it. */
const char *term_spelling(Pool *pool, const Program *program, const Term *term);

/* The same for a place, and for an object of the function under analysis, as its text has them. */
const char *address_spelling(Pool *pool, const Program *program, const Term *base, Slot slot);
const char *place_spelling(Pool *pool, const Text *text, PlaceId id);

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
