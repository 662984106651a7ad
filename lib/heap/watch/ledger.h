/* Keeps the record of this process: its file, its call stacks and its tallies. The caller locks. */
#ifndef TENURE_HEAP_WATCH_LEDGER_H
#define TENURE_HEAP_WATCH_LEDGER_H

#include "record.h"
#include "unwind.h"

/* Moves when a site is added. */
extern Record *record;

/* Moves the record into a file in the folder, if one can be made there. */
void ledger_publish(const char *folder, const char *program);
void ledger_open(void);
uint32_t ledger_site(const Trace *trace);
/* Counts a block in (`sign` is 1) or out (-1), after the heap has done the same. */
void ledger_count(uint32_t site, size_t size, size_t usable, int sign);

/* A forked child continues with a private copy, which ledger_close publishes. */
void ledger_before_fork(void);
void ledger_after_fork(bool in_child);
void ledger_close(void);

#endif
