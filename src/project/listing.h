/* The files of a project while they are gathered. A file is there once for each set of flags. */
#ifndef TENURE_PROJECT_LISTING_H
#define TENURE_PROJECT_LISTING_H

#include <tenure/annotations.h>

#include "project/flags.h"
#include "project/job/source.h"
#include "project/project.h"

typedef struct {
    const ProjectInputs *inputs;
    GPtrArray *user_flags;
    bool has_only_paths; /* the database was found above them, and only gives them flags */
    char *root;          /* the folder that would move, were the project checked out elsewhere */
    GPtrArray *sources;  /* of Source */
    GHashTable *seen;    /* from each source's resolved path to its first Source */
    GHashTable *builds;  /* each resolved path with its flags */
    /* Files that the database lacks. One that a source turns out to include is part of that. */
    GHashTable *guests;  /* the set of those in `sources` */
    GPtrArray *headers;  /* of Source: filters that are not `.c` files */
    GPtrArray *unlisted; /* the paths of C files that are only counted */
    size_t cxx_count;
    GArray *problems; /* of Problem */
    GArray *remarks;  /* of Assumption */
    GStringChunk *texts;
} Listing;

void listing_init(Listing *listing, const ProjectInputs *inputs);
void listing_clear(Listing *listing);

bool listing_excludes(const Listing *listing, const char *path);

/* Takes the source. False if it is excluded, or there already. */
bool listing_add(Listing *listing, Source *source);

/* These copy their texts. */
void listing_complain(Listing *listing, Problem problem);
void listing_refuse(Listing *listing, const char *path, const char *cause);
void listing_remark(Listing *listing, const char *path, const char *text);

/* The file gets both lists of flags, in this order. */
Source *tn_own source_new(const char *path, const char *folder, const GPtrArray *flags,
                          const GPtrArray *added);

bool is_cxx_name(const char *path);
#define CXX_REFUSAL "it is C++, and only C is checked"

/* Whether the path is one of the list, or below one. */
bool is_within_any(char *const *paths, const char *path);

/* Cuts the folder's path short until the file is below it. */
void folder_widen(char *folder, const char *file);

#endif
