/* Runs libclang on one source, with the settings that every job shares. */
#ifndef TENURE_FRONT_PARSE_H
#define TENURE_FRONT_PARSE_H

#include <clang-c/Index.h>

#include "project/job/wire.h"

/* A job of project/workers.h as it arrives. The current folder is already the source's. */
typedef struct {
    const Source *source;
    GVariant *substitutes;     /* of SUBSTITUTES_TYPE */
    GVariant *all_substitutes; /* those and the ones withheld; NULL when none is */
    GVariant *details;
    const char *prefix; /* a precompiled header to start from, or NULL */
    bool has_warnings;  /* those that the flags turn on are among the diagnostics */
    bool lists_prefix;  /* its declarations are among the children of the tree's root */
} Request;

/* The text that stands in for the source, or NULL. */
GVariant *substitute_of_source(const Request *request);

typedef struct {
    CXIndex index;
    CXTranslationUnit tu; /* NULL, with a `failure`, when there is no syntax tree at all */
    char *failure;
    GPtrArray *remarks; /* of strings: what had to be assumed; NULL with a `failure` */
} Parsed;

/* `options` are added to the usual CXTranslationUnit_Flags. */
Parsed parse(const Request *request, unsigned options);

void parsed_clear(Parsed *parsed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parsed, parsed_clear)

bool parsed_is_clean(const Parsed *parsed);

/* The first few errors, as a floating value of ERRORS_TYPE. */
GVariant *parsed_errors(const Parsed *parsed, const Source *source);

#endif
