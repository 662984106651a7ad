/* Comparing and following absolute paths. */
#ifndef TENURE_BASE_PATHS_H
#define TENURE_BASE_PATHS_H

#include <tenure/annotations.h>

/* What follows `folder/` in the path, or NULL when it lies elsewhere. */
const char *path_below(const char *folder, const char *path);

/* The absolute path, without symbolic links if the file exists. */
char *tn_own path_resolve(const char *path);

/* The absolute path without `.` or `..`, which keeps its symbolic links where it can. A relative
 * one starts at `folder`, or for NULL at the current folder. */
char *tn_own path_tidy(const char *path, const char *folder);

/* The way from an absolute folder to an absolute path, with `..` as needed. */
char *tn_own path_from(const char *folder, const char *path);

/* The first answer of `look` in the folder and in those above, up to the top of its repository;
 * else NULL. */
char *tn_own path_search_upwards(const char *start, char *(*look)(const char *folder));

/* The nearest folder at or above `start` that has a `.git`, or NULL. */
char *tn_own path_repository_top(const char *start);

#endif
