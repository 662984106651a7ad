/* Summaries, analyses and faults as bytes that a later run of this build can read back.
 *
 * Structures are copied whole. Each pointer in one must be NULL, or be listed in its Shape.
 * The number of a function may differ in the later run: only a TERM_FUNCTION may depend on one.
 */
#ifndef TENURE_INFER_CACHE_STORED_H
#define TENURE_INFER_CACHE_STORED_H

#include "infer/cache/marks.h"
#include "infer/execute/analyse.h"
#include "infer/story/describe.h"

typedef struct {
    const Program *program;
    Marks *marks;
    const Entity *function; /* that was analysed */
    GByteArray *out;        /* when writing */
    GPtrArray *files;       /* when writing faults: it gets the file of each location */
    const uint8_t *in;      /* when reading, */
    Pool *pool;             /* and where the result lives */
    bool has_failed;        /* something could not be named, or found by its name */
} Stream;

void stream_write(Stream *stream, const void *bytes, size_t size);
void stream_read(Stream *stream, void *bytes, size_t size);

/* Equal summaries give equal bytes, wherever the lines of their sites are. */
void stream_write_summary(Stream *stream, const Summary *summary);
const Summary *stream_read_summary(Stream *stream);

/* All but the summary. */
void stream_write_analysis(Stream *stream, const Analysis *analysis);
Analysis stream_read_analysis(Stream *stream);

void stream_write_faults(Stream *stream, Faults faults);
Faults stream_read_faults(Stream *stream);

#endif
