/* What a watched process tells `tenure run`: a file that it keeps mapped and up to date.
 *
 * So the figures outlive a crash or a kill. Only the search for leaks and the stacks' depths wait
 * for the exit. The file is named after the process's id, and lasts as long as the run.
 */
#ifndef TENURE_HEAP_WATCH_RECORD_H
#define TENURE_HEAP_WATCH_RECORD_H

#include <stdbool.h>
#include <stdint.h>
#include <tenure/heap_cache.h>

#define WATCH_FOLDER_VARIABLE "TENURE_WATCH_FOLDER"
#define WATCH_LEAKS_VARIABLE "TENURE_WATCH_LEAKS"
#define WATCH_EVERY_FORK_VARIABLE "TENURE_WATCH_EVERY_FORK" /* also one that ends in _exit */
#define WATCH_DESCRIPTORS_VARIABLE "TENURE_WATCH_DESCRIPTORS"
#define WATCH_QUARANTINE_VARIABLE "TENURE_WATCH_QUARANTINE" /* its size in bytes */

enum {
    RECORD_VERSION = 2,
    MOST_FRAMES = 16,
    MOST_MODULES = 1024,
    MOST_OPEN_FILES = 128,
    MODULE_NAME_BYTES = 96 * 1024,
    NO_MODULE = UINT16_MAX,
    UNKNOWN_SITE = 0,
    LARGE_BLOCKS = 0, /* stands for the class of blocks too large to have one */
};

/* A quantity, and what it was when the live bytes last peaked. Copying every quantity at each peak
 * would be slow, so each saves its own value when it first changes after one. */
typedef struct {
    uint64_t now, saved, saved_for_peak;
} Tally;

static inline uint64_t tally_at_peak(const Tally *tally, uint64_t peaks) {
    return tally->saved_for_peak == peaks ? tally->saved : tally->now;
}

/* A call stack that allocated or freed. */
typedef struct {
    uint64_t returns[MOST_FRAMES]; /* return addresses as the module's file has them */
    uint16_t modules[MOST_FRAMES];
    uint32_t depth;
    Tally bytes, blocks;
    uint64_t lost_bytes, lost_blocks;
    uint64_t indirect_blocks; /* lost, but pointed to by other lost blocks */
} Site;

typedef struct {
    uint64_t size;
    Tally blocks, requested_bytes, held_bytes;
} ClassUse;

typedef enum { LEAKS_NOT_SOUGHT, LEAKS_SOUGHT, LEAKS_SEARCH_FAILED } LeakSearch;

/* A descriptor or stream that was left open. */
typedef struct {
    int32_t descriptor; /* negative for a stream that has none */
    uint32_t site;
    bool is_stream;
    char target[247];
} OpenFile;

/* The misuse that made the process abort. */
typedef struct {
    bool happened;
    uint32_t detected_at, allocated_at, freed_at;
} Fault;

typedef struct {
    uint32_t version;
    int32_t process;
    char program[256];
    bool forked, finished, descriptors_sought;
    int32_t stopped_by; /* the signal that made it finish, or 0 */
    uint32_t leak_search;
    uint32_t inherited_sites; /* those below are of calls made before the fork */
    uint32_t open_count;      /* may be more than there is room for */
    OpenFile open_files[MOST_OPEN_FILES];
    uint64_t peaks, peak_bytes, live_bytes, allocations, allocated_bytes;
    uint64_t main_stack_bytes, thread_stack_bytes, threads;
    ClassUse classes[TN_HEAP_CLASSES];
    Fault fault;
    uint32_t module_count, site_count;
    uint32_t module_names[MOST_MODULES]; /* offsets in `names` */
    char names[MODULE_NAME_BYTES];
    Site sites[];
} Record;

#endif
