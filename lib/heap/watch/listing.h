/* Lists a folder of /proc without allocating, as opendir would. The caller locks. */
#ifndef TENURE_HEAP_WATCH_LISTING_H
#define TENURE_HEAP_WATCH_LISTING_H

#include <stdbool.h>

/* `folder` is the descriptor that is being read. */
typedef void NumberVisitor(int folder, const char *name, int number, void *context);

/* Visits the entries that are named by a number. False if the folder cannot be read. */
bool listing_each_number(const char *path, NumberVisitor *visit, void *context);

#endif
