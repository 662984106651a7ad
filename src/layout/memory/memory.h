/* Where a program's memory is before it allocates any: static data, stack frames, and call chains.
 *
 * Each part adds its keys to one JSON object, which is also what the text is printed from.
 */
#ifndef TENURE_LAYOUT_MEMORY_MEMORY_H
#define TENURE_LAYOUT_MEMORY_MEMORY_H

#include <jansson.h>
#include <stdio.h>

#include "layout/model.h"

typedef struct Project Project;

/* Adds `sections`, `symbols` and `frames`; and `functions`, the locals of each function that the
 * pattern matches, if there is a pattern. */
bool memory_of_binary(Catalog *texts, const char *path, const char *pattern, json_t *report,
                      GError **error);

/* What gcc's -fcallgraph-info=su writes for each source, as texts. */
GPtrArray *call_graphs_of(const Project *project, GError **error);

/* Adds `deepest_chain`, `recursions`, what they leave out, and `frames` if no binary gave them.
 * False when the graphs have no function. */
bool memory_of_calls(Catalog *texts, const GPtrArray *call_graphs, uint64_t stack_size,
                     json_t *report);

/* Prints the first `limit` of each list. */
void memory_print(const json_t *report, size_t limit, FILE *out);

/* Sorts an array of objects by their `size`, largest first, and then by `name`. */
void memory_sort(json_t *array);

#endif
