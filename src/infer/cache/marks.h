/* Names for functions, spans and sites that hold from one run to the next.
 *
 * A span is named by its place among the rows of its function, and a site by a hash of its chain.
 * Neither changes when lines move, so a summary stays valid while a callee's file is edited.
 * Any thread may call.
 */
#ifndef TENURE_INFER_CACHE_MARKS_H
#define TENURE_INFER_CACHE_MARKS_H

#include "infer/cache/digests.h"

typedef struct Marks Marks;

/* 0 names nothing. */
typedef uint64_t Mark;

/* `identities` is by entity, and must outlive the result. */
Marks *marks_new(const CallGraph *graph, const Digest *identities);
void marks_free(Marks *marks);

Mark mark_of_function(const Marks *marks, const Entity *function);
const Entity *marked_function(const Marks *marks, Mark mark); /* or NULL */

/* 0 for a span outside the function. */
Mark mark_of_span(const Marks *marks, const Entity *function, const Span *span);
/* The function must have the body that the mark was made in. */
const Span *marked_span(const Marks *marks, const Entity *function, Mark mark);

/* The site must outlive the marks. */
void marks_add_site(Marks *marks, const Site *site, Mark mark);
Mark mark_of_site(Marks *marks, const Site *site);
const Site *marked_site(Marks *marks, Mark mark); /* or NULL */

#endif
