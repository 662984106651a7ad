#include "ledger.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <tenure/heap.h>
#include <unistd.h>

#include "../slabs.h"
#include "../table.h"

enum { MOST_SITES = 1 << 22 };

Record *record;

static size_t site_capacity = 256;
static size_t names_used;
static Table sites_by_hash, modules_by_hash;
static Record *copy_for_child;
static const char *folder_name;
static char folder_storage[PATH_MAX - 32];
static bool is_published;

static size_t record_size(size_t sites) {
    return sizeof(Record) + sites * sizeof(Site);
}

static Record *copy_record(Record *copy) {
    return copy ? memcpy(copy, record, record_size(record->site_count)) : NULL;
}

/* The file is opened only for the moment, since programs close descriptors they do not know. Its
 * space is claimed at once, as a full disk or a limit on file size would otherwise be a signal. */
static Record *map_file(size_t size, int flags) {
    KEEP_ERRNO;
    struct rlimit limit;
    if (!folder_name || getrlimit(RLIMIT_FSIZE, &limit) || size > limit.rlim_cur)
        return NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%d", folder_name, record->process);
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    void *mapped = MAP_FAILED;
    int file = open(path, O_RDWR | O_CLOEXEC | flags, 0600);
    if (file >= 0) {
        if (posix_fallocate(file, 0, size) == 0)
            mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        close(file);
    }
    pthread_setcancelstate(cancel_state, NULL);
    return mapped == MAP_FAILED ? NULL : mapped;
}

static bool move_record(Record *moved) {
    if (moved) {
        tn_system_unmap(record, record_size(site_capacity));
        record = moved;
    }
    return moved;
}

static void publish(void) {
    is_published =
        move_record(copy_record(map_file(record_size(site_capacity), O_CREAT | O_TRUNC)));
}

void ledger_open(void) {
    record = tn_heap_or_abort(tn_system_map(record_size(site_capacity)), sizeof *record);
    record->version = RECORD_VERSION;
    record->process = getpid();
    record->site_count = UNKNOWN_SITE + 1;
}

void ledger_publish(const char *folder, const char *program) {
    snprintf(record->program, sizeof record->program, "%s", program);
    if (folder && strlen(folder) < sizeof folder_storage)
        folder_name = strcpy(folder_storage, folder);
    publish();
}

static bool reserve_site(void) {
    if (record->site_count < site_capacity)
        return true;
    size_t size = record_size(2 * site_capacity);
    if (site_capacity == MOST_SITES ||
        !move_record(is_published ? map_file(size, 0) : copy_record(tn_system_map(size))))
        return false;
    site_capacity *= 2;
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

/* An absolute path, as the program may change its folder before anyone reads it. */
static bool store_module_name(const char *name) {
    KEEP_ERRNO;
    char *stored = record->names + names_used;
    if (MODULE_NAME_BYTES - names_used < (size_t)2 * PATH_MAX + 1)
        return false;
    if (!*name) {
        ssize_t length = readlink("/proc/self/exe", stored, PATH_MAX);
        stored[length < 0 ? 0 : length] = '\0';
    } else {
        size_t length = *name != '/' && getcwd(stored, PATH_MAX) ? strlen(stored) : 0;
        snprintf(stored + length, PATH_MAX, "%s%s", length ? "/" : "", name);
    }
    record->module_names[record->module_count] = names_used;
    names_used += strlen(stored) + 1;
    return true;
}

static uint16_t module_named(const char *name) {
    uint64_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = mix(hash, (unsigned char)*letter);
    const Entry *known = tn_table_find(&modules_by_hash, hash);
    if (known)
        return known->value;
    if (record->module_count == MOST_MODULES || !tn_table_reserve(&modules_by_hash) ||
        !store_module_name(name))
        return NO_MODULE;
    tn_table_insert(&modules_by_hash, hash, record->module_count);
    return record->module_count++;
}

/* Addresses are tied to files now, while their libraries are sure to be loaded. */
static void describe(Site *site, const Trace *trace) {
    site->depth = trace->depth;
    for (size_t frame = 0; frame < trace->depth; frame++) {
        struct dl_find_object found;
        bool in_module = _dl_find_object((void *)(trace->returns[frame] - 1), &found) == 0;
        site->returns[frame] =
            trace->returns[frame] - (in_module ? found.dlfo_link_map->l_addr : 0);
        site->modules[frame] = in_module ? module_named(found.dlfo_link_map->l_name) : NO_MODULE;
    }
}

uint32_t ledger_site(const Trace *trace) {
    uint64_t hash = 0;
    for (size_t frame = 0; frame < trace->depth; frame++)
        hash = mix(hash, trace->returns[frame]);
    Entry *known = tn_table_find(&sites_by_hash, hash);
    if (known && known->value >= record->inherited_sites)
        return known->value;
    if (known)
        tn_table_erase(&sites_by_hash, known);
    if (!trace->depth || !tn_table_reserve(&sites_by_hash) || !reserve_site())
        return UNKNOWN_SITE;
    describe(&record->sites[record->site_count], trace);
    tn_table_insert(&sites_by_hash, hash, record->site_count);
    return record->site_count++;
}

static void change(Tally *tally, uint64_t difference) {
    tally->saved = tally_at_peak(tally, record->peaks);
    tally->saved_for_peak = record->peaks;
    tally->now += difference;
}

void ledger_count(uint32_t site, size_t size, size_t usable, int sign) {
    change(&record->sites[site].bytes, sign * size);
    change(&record->sites[site].blocks, sign);

    bool small = usable <= TN_HEAP_LARGEST_CLASS_SIZE;
    size_t size_class = small ? tn_heap_class_of(usable, 1) : LARGE_BLOCKS;
    ClassUse *use = &record->classes[size_class];
    use->size = small ? class_size(size_class) : 0;
    change(&use->blocks, sign);
    change(&use->requested_bytes, sign * size);
    change(&use->held_bytes,
           small ? tn_slabs_slots(0, size_class) * use->size - use->held_bytes.now : sign * usable);

    record->live_bytes += sign * size;
    if (sign > 0) {
        record->allocations++;
        record->allocated_bytes += size;
    }
    if (record->live_bytes > record->peak_bytes) {
        record->peak_bytes = record->live_bytes;
        record->peaks++;
    }
}

void ledger_before_fork(void) {
    copy_for_child = is_published ? copy_record(tn_system_map(record_size(site_capacity))) : NULL;
}

void ledger_after_fork(bool in_child) {
    if (!in_child) {
        tn_system_unmap(copy_for_child, copy_for_child ? record_size(site_capacity) : 0);
        return;
    }
    /* The copy takes the same address: a signal handler may have forked in mid-update. */
    size_t size = record_size(site_capacity);
    if (is_published && mremap(tn_heap_or_abort(copy_for_child, size), size, size,
                               MREMAP_MAYMOVE | MREMAP_FIXED, record) == MAP_FAILED)
        tn_out_of_memory(size);
    record->inherited_sites = record->site_count;
    is_published = false;
    record->process = getpid();
    record->forked = true;
}

void ledger_close(void) {
    if (!is_published)
        publish();
}
