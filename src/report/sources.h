/* The text of source files, by line, and the names under which the user knows them.
 *
 * Lines are counted as the compiler counts them: LF, CRLF and a lone CR each end one. Their bytes
 * stay as they are, so that columns fit; a byte-order mark is no part of the first. One thread at a
 * time may use a Sources.
 */
#ifndef TENURE_REPORT_SOURCES_H
#define TENURE_REPORT_SOURCES_H

#include <glib.h>
#include <stdint.h>
#include <tenure/annotations.h>

#include "report/finding.h"
#include "report/outline.h"

typedef struct Sources Sources;

Sources *tn_own sources_new(void);
void sources_free(Sources *tn_own sources);

/* Reads `contents`, which a NUL follows, in place of a file that has not been asked for yet. */
void sources_substitute(Sources *sources, const char *file, GBytes *contents);

/* Reads through an overlay, which must outlive the sources. */
void sources_redirect(Sources *sources, GHashTable *overlay);

/* The whole file. A NUL follows it. */
Text sources_text(Sources *sources, const char *file);

/* Without its line end. Lines count from 1. */
Text sources_line(Sources *sources, const char *file, uint32_t line);
uint32_t sources_line_count(Sources *sources, const char *file);

/* A line, cut where a location starts and ends. */
typedef struct {
    Text before, marked, after;
} Excerpt;

Excerpt sources_excerpt(Sources *sources, Location where);

/* Of a part of the file's text, in a time that does not grow with it. A byte that is not UTF-8 is
 * one. */
size_t sources_count_characters(Sources *sources, const char *file, Text part);

Surroundings sources_surroundings(Sources *sources, Location where);

/* The path relative to the current folder when the file is below it; otherwise as it is. */
const char *sources_name(const Sources *sources, const char *file);
const char *sources_current_folder(const Sources *sources);

#endif
