/* What tenure and tenure-front say to each other: GVariants on a socket, each after its size. */
#ifndef TENURE_PROJECT_JOB_WIRE_H
#define TENURE_PROJECT_JOB_WIRE_H

#include <stdbool.h>

#include "project/job/source.h"

/* Paths, each with the text to read in its place. */
#define SUBSTITUTES_TYPE "a(ayay)"

/* A job's name (see front/main.c), its source, substitutes, and what else that job takes. A
 * worker keeps the substitutes of its first request for the others. */
#define REQUEST_TYPE "(s" SOURCE_TYPE SUBSTITUTES_TYPE "v)"

/* The file, line, column and text of errors. */
#define ERRORS_TYPE "a(ayuuay)"

/* The answer to "lower": a packed unit (empty when there is none), errors, the unit's inputs (see
 * cache/inputs.h; empty when the answer must not be kept), and what had to be assumed. */
#define LOWERED_TYPE "(ay" ERRORS_TYPE "ayaay)"
enum { LOWERED_UNIT, LOWERED_ERRORS, LOWERED_INPUTS, LOWERED_REMARKS };

/* The answer to "parse": how many errors there are, and the first few. */
#define PARSED_TYPE "(u" ERRORS_TYPE ")"

/* The answer to "precompile": the path of a temporary file (empty when it failed), its inputs, and
 * the loose macros that it asked for. */
#define PRECOMPILED_TYPE "(ayayaay)"

/* The status with which a worker leaves when it has no more memory. */
enum { WORKER_OUT_OF_MEMORY = 3 };

/* False when the other side is gone. */
bool wire_send(int socket, GVariant *message);

/* NULL when the other side is gone. */
GVariant *wire_receive(int socket, const char *type);

#endif
