/* The texts that a worker reads in the place of files.
 *
 * clang pays for each text that it is given, in every parse. So the other sources are withheld
 * until a parse shows that it may need them: it has an error, or it includes a `.c` file.
 */
#ifndef TENURE_FRONT_SUBSTITUTES_H
#define TENURE_FRONT_SUBSTITUTES_H

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    GVariant *all;       /* of SUBSTITUTES_TYPE */
    GPtrArray *headers;  /* its children that are no sources */
    GHashTable *sources; /* the others, by path */
} Substitutes;

/* The redirections among them (see base/overlay.h) take effect at once. */
Substitutes substitutes_new(GVariant *given);

/* The headers and the source itself, as a floating value of SUBSTITUTES_TYPE. */
GVariant *substitutes_for(const Substitutes *substitutes, const char *source);

bool includes_a_source(CXTranslationUnit tu);

#endif
