/* The entries of a baseline, as JSON objects of strings. None holds a line number, or an absolute
 * path within the project. docs/adopting.md describes each key. */
#ifndef TENURE_REPORT_ENTRIES_H
#define TENURE_REPORT_ENTRIES_H

#include <jansson.h>

#include "report/report.h"

#define BASELINE_VERSION_KEY "tenure-baseline"
enum { BASELINE_VERSION = 2 };

typedef struct {
    const Report *report;
    char *root;        /* paths are relative to it */
    GHashTable *names; /* absolute path -> relative one */
} Recorder;

Recorder recorder_for(const Report *report, const char *folder);
void recorder_clear(Recorder *recorder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recorder, recorder_clear)

/* How entries name a file. The name lives as long as the recorder. */
const char *recorder_name(Recorder *recorder, const char *file);

json_t *record_exit(Recorder *recorder, const Finding *finding);
json_t *record_affected(Recorder *recorder, const Affected *place);
json_t *record_error(Recorder *recorder, const Complaint *error);
json_t *record_skipped(Recorder *recorder, const Skipped *skipped);

/* NULL when the entry has no string under this key. */
static inline const char *entry_text(const json_t *entry, const char *key) {
    return json_string_value(json_object_get(entry, key));
}

#endif
