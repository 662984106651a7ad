/* One line on a terminal that says how far the work is. Elsewhere it prints nothing. */
#ifndef TENURE_REPORT_PROGRESS_H
#define TENURE_REPORT_PROGRESS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool is_wanted, is_on_screen;
    gint64 next_update;
    GMutex lock;
} Progress;

void progress_start(Progress *progress);
/* May be called from any thread. */
void progress_show(Progress *progress, const char *activity, size_t done, size_t total);
/* Wipes the line. */
void progress_finish(Progress *progress);

/* Whether the descriptor is a terminal that understands escape sequences. */
bool is_capable_terminal(int descriptor);

#endif
