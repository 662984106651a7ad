/* The files that sources with the same flags include, as far as that shows without preprocessing.
 */
#ifndef TENURE_PROJECT_PREFIX_HEADERS_H
#define TENURE_PROJECT_PREFIX_HEADERS_H

#include "project/directives.h"

/* A source, a header of the project, or a name that leads out of the project. */
typedef struct Header {
    const char *path; /* as clang spells it; NULL outside the project */
    const char *folder;
    char *text;
    size_t size;
    GArray *leading;       /* of Directive */
    GArray *includes;      /* see headers_included */
    bool is_standard;      /* C or POSIX lets it be included in any order with the others */
    unsigned users, visit; /* for candidates.c */
} Header;

typedef struct {
    Header *header;
    bool is_beside;     /* the includer's own folder has it */
    const char *probes; /* the places that were tried, as a list of inputs */
    size_t probes_size;
} Found;

typedef struct Headers Headers;

Headers *headers_new(char **flags);

/* A file that cannot be read seems empty. */
Header *headers_read(Headers *headers, const char *path);

/* `name` is as in a Directive. */
const Found *headers_find(Headers *headers, const Header *includer, const char *name);

typedef struct {
    Header *header;
    bool is_conditional;
} Included;

/* Of Included: all that the file may include. */
const GArray *headers_included(Headers *headers, Header *includer);

void headers_free(Headers *headers);

#endif
