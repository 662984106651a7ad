/* The file that the report of a run goes to, which keeps its old contents until the run is over.
 *
 * It must not be an input of the run: the program, an argument, standard input, or a file that the
 * program opens by itself.
 */
#ifndef TENURE_RUN_DESTINATION_H
#define TENURE_RUN_DESTINATION_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *path;
    FILE *file;
    int openings; /* an inotify descriptor, or -1 when the file has nothing to lose */
} Destination;

/* Call it before the run, so that a long one does not end in a path that cannot be written. */
bool destination_open(Destination *destination, const char *path, char **command, GError **error);

/* Empties the file after the run, unless it turned out to be an input. */
bool destination_empty(const Destination *destination, GError **error);

bool destination_close(Destination *destination, GError **error);

#endif
