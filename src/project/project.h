/* A C project: which files it has, and the IR of each.
 *
 * Opening reads only the list of files. Loading parses them in worker processes, or takes them from
 * the cache. Nothing here prints, and no result depends on timing or on the number of jobs.
 */
#ifndef TENURE_PROJECT_PROJECT_H
#define TENURE_PROJECT_PROJECT_H

#include <glib.h>
#include <tenure/annotations.h>

#include "cache/cache.h"
#include "ir/ir.h"
#include "project/job/source.h"

typedef struct Project Project;

/* What the user named. Each list ends with NULL, and may itself be NULL. */
typedef struct {
    /* `-p`: a compilation database or its folder. Without it, one is looked for in the first path
     * or `.`, in the folders above, and in the `build` of each. */
    const char *database;
    bool ignores_databases; /* none is looked for */
    bool reads_only_paths;  /* any database only gives the paths their flags */
    /* Files and folders. With `database` they only filter the report; one that is found above them
     * only gives them their flags. */
    const char *const *paths;
    const char *const *flags; /* compiler flags, added to those of the database */
    /* Files for which this answers true are left out. It may be NULL. */
    bool (*excludes)(const char *absolute_path, void *data);
    /* Files for which this answers true are read even if the database lacks them. Or NULL. */
    bool (*is_new)(const char *absolute_path, void *data);
    void *data;
    GHashTable *substitutes;       /* an overlay (see base/overlay.h), or NULL */
    const GPtrArray *more_sources; /* of Source, which only the overlay has; or NULL */
    bool keeps_code_flags;         /* -O and its like too, for a caller that compiles the sources */
} ProjectInputs;

typedef struct {
    unsigned jobs; /* 0: one for each core */
    bool use_cache;
    /* See project/shards.h. Sources are taken from the one and added to the other. Or NULL. */
    GHashTable *shard, *new_shard;
    /* Called on the caller's thread after each file. It may be NULL. */
    void (*progress)(size_t done, size_t total, const char *file, void *data);
    void *data;
} LoadOptions;

/* Source that could not be read faithfully. Any problem makes a check exit with 2. */
typedef struct {
    const char *source; /* the absolute path of the file that was being compiled, or the database */
    const char *file;   /* where the error is: `source`, or one of its headers */
    unsigned line, column; /* 0 when it is about the whole file */
    const char *cause;
    bool is_lost; /* `source` has no unit; otherwise its unit has the bodies that were sound */
} Problem;

/* Something that was guessed or dropped on the way to reading a file. It fails no check. */
typedef struct {
    const char *file, *text; /* equal texts have equal addresses */
} Assumption;

typedef struct {
    /* Ordered by path. A file has several when it is built in ways that give different code. */
    const Unit *const *units;
    size_t unit_count, file_count;
    /* With `use_cache`, one for each unit. Units with equal keys are equal, row for row. */
    const CacheKey *unit_keys;
    /* Of all the units, and the same in each checkout whose units are, but for their `root`. */
    CacheKey identity;
    const char *root;
    const Problem *problems; /* in the same order; a few at most for each source */
    size_t problem_count;
    const Assumption *assumptions;
    size_t assumption_count;
    /* Files within the paths that were not read: C that the database lacks, and its C++. */
    size_t unlisted_count, cxx_count;
} LoadedProject;

#define PROJECT_ERROR g_quark_from_static_string("tenure-project-error")
typedef enum {
    PROJECT_ERROR_NO_INPUT, /* nothing was named, and there is no database to be found */
} ProjectError;

/* NULL, with an error, when there is nothing to check. A single bad file is a Problem instead. */
Project *tn_own project_open(const ProjectInputs *inputs, GError **error);

/* The database in the folder or in its `build`, or NULL. */
char *tn_own project_find_database(const char *folder);

/* Call it once. The result lives as long as the project. */
const LoadedProject *project_load(Project *project, const LoadOptions *options);

/* Of Source, ordered by path. A file is there once for each set of flags. */
const GPtrArray *project_sources(const Project *project);

/* Of Problem. Before loading, these are the faults of the list of files itself. */
const GArray *project_problems(const Project *project);

/* Whether the user asked about this file: false only when paths filter a database. */
bool project_reports_on(const Project *project, const char *absolute_path);

/* The absolute path of the database in use, or NULL. */
const char *project_database(const Project *project);

void project_free(Project *tn_own project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

#endif
