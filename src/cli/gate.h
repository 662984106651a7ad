/* From a parsed project to the exits that the user has not answered. */
#ifndef TENURE_CLI_GATE_H
#define TENURE_CLI_GATE_H

#include "cli/pipeline.h"

/* As on the command line of `tenure check`. All zeroes leave everything to tenure.ini. */
typedef struct {
    char *baseline, *new_baseline;
    gboolean no_baseline, is_strict, lists_minor, lists_doubtful;
} GateOptions;

/* Leaves a settled report of the whole project, with a row for each exit of every tier. What the
 * settings leave out is gone, and what comments answer is marked. */
void gate_analyse(const GateOptions *options, const Pipeline *pipeline, Report *report);

/* Then writes and applies the baseline, compares with the revision unless that is NULL, and leaves
 * the exits without an answer in the files that were asked for. */
bool gate_filter(const GateOptions *options, const Pipeline *pipeline, Revision *since,
                 Report *report, GError **error);

/* Then leaves one finding for each fault of the tiers that were asked for. */
void gate_list(const GateOptions *options, const Config *config, Report *report);

#endif
