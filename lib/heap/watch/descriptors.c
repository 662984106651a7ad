#include "descriptors.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ledger.h"
#include "listing.h"
#include "watch.h"

#define FOLDER "/proc/thread-self/fd"

typedef union {
    struct {
        uint64_t site : 22;
        uint64_t is_settled : 1; /* inherited, or reported with its stream */
        uint64_t file : 41;
    };
    uint64_t bits;
} Origin;

/* glibc's list of open streams, which it exports but declares nowhere. */
extern FILE *_IO_list_all;

static Table origins;

static Origin origin_now(int descriptor, uint32_t site, bool is_settled) {
    struct stat status = {0};
    fstat(descriptor, &status);
    uint64_t file = status.st_dev * 0x9e3779b97f4a7c15 + status.st_ino;
    return (Origin){.site = site, .is_settled = is_settled, .file = file};
}

static void store(int descriptor, uint32_t site, bool is_settled) {
    Origin origin = origin_now(descriptor, site, is_settled);
    Entry *entry = tn_table_find(&origins, descriptor);
    if (entry)
        entry->value = origin.bits;
    else if (tn_table_reserve(&origins))
        tn_table_insert(&origins, descriptor, origin.bits);
}

void descriptors_note(int descriptor, uint32_t site) {
    store(descriptor, site, false);
}

static void settle(int folder, const char *name, int descriptor, void *unused) {
    (void)name;
    (void)unused;
    if (descriptor != folder)
        store(descriptor, UNKNOWN_SITE, true);
}

void descriptors_note_inherited(void) {
    listing_each_number(FOLDER, settle, NULL);
}

static void add_to_record(int descriptor, uint32_t site, bool is_stream) {
    if (record->open_count++ >= MOST_OPEN_FILES)
        return;
    OpenFile *file = &record->open_files[record->open_count - 1];
    *file = (OpenFile){.descriptor = descriptor, .site = site, .is_stream = is_stream};
    char link[64];
    snprintf(link, sizeof link, FOLDER "/%d", descriptor);
    if (readlink(link, file->target, sizeof file->target - 1) < 0)
        file->target[0] = '\0';
}

static void examine(int folder, const char *name, int descriptor, void *unused) {
    (void)name;
    (void)unused;
    if (descriptor <= STDERR_FILENO || descriptor == folder)
        return;
    const Entry *entry = tn_table_find(&origins, descriptor);
    Origin origin = origin_now(descriptor, UNKNOWN_SITE, false);
    if (entry && (Origin){.bits = entry->value}.file == origin.file)
        origin.bits = entry->value;
    if (!origin.is_settled)
        add_to_record(descriptor, origin.site, false);
}

void descriptors_search(const Table *blocks) {
    for (const FILE *stream = _IO_list_all; stream; stream = stream->_chain) {
        const Entry *entry = tn_table_find(blocks, (uintptr_t)stream);
        int descriptor = stream->_fileno;
        if (!entry || (descriptor >= 0 && descriptor <= STDERR_FILENO))
            continue;
        uint32_t site = (Note){.bits = entry->value}.site;
        if (site < record->inherited_sites)
            continue;
        add_to_record(descriptor, site, true);
        if (descriptor >= 0)
            store(descriptor, site, true);
    }
    record->descriptors_sought = listing_each_number(FOLDER, examine, NULL);
}
