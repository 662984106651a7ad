/* One line on a terminal that says how far the work is. */
#include "report/progress.h"

#include <stdio.h>
#include <unistd.h>

#define WIPE_LINE "\r\033[K"

enum { UPDATE_INTERVAL = 80 * G_TIME_SPAN_MILLISECOND, BAR_WIDTH = 24 };

bool is_capable_terminal(int descriptor) {
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_start(Progress *progress) {
    *progress = (Progress){.is_wanted = is_capable_terminal(STDERR_FILENO)};
    g_mutex_init(&progress->lock);
}

void progress_show(Progress *progress, const char *activity, size_t done, size_t total) {
    if (!progress->is_wanted || !total || !g_mutex_trylock(&progress->lock))
        return;
    gint64 now = g_get_monotonic_time();
    if (now >= progress->next_update) {
        progress->next_update = now + UPDATE_INTERVAL;
        progress->is_on_screen = true;
        char bar[BAR_WIDTH + 1] = {0};
        for (size_t i = 0; i < BAR_WIDTH; i++)
            bar[i] = i * total < done * BAR_WIDTH ? '=' : ' ';
        fprintf(stderr, WIPE_LINE "%10s [%s] %zu/%zu", activity, bar, done, total);
    }
    g_mutex_unlock(&progress->lock);
}

void progress_finish(Progress *progress) {
    if (progress->is_on_screen)
        fputs(WIPE_LINE, stderr);
    g_mutex_clear(&progress->lock);
}
