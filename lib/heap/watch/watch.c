#include "watch.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <tenure/heap.h>
#include <unistd.h>

#include "../blocks.h"
#include "../table.h"
#include "descriptors.h"
#include "leaks.h"
#include "ledger.h"
#include "openers.h"
#include "quarantine.h"
#include "signals.h"
#include "threads.h"

static pthread_mutex_t watch_lock = PTHREAD_MUTEX_INITIALIZER;
static Table notes;
static bool wants_leaks, wants_every_fork, wants_descriptors;

/* How deep this thread is in here. The unwinder and the search for leaks may themselves allocate,
 * and a signal handler may exit at any moment. */
static THREAD_LOCAL volatile unsigned nesting;
static THREAD_LOCAL volatile bool is_unwinding;
/* A signal that will end the process once this thread is out of here. */
static THREAD_LOCAL volatile int deferred_signal;

static void stop_on(int signal);

static void enter(void) {
    if (!nesting++)
        pthread_mutex_lock(&watch_lock);
    if (UNLIKELY(!record))
        ledger_open();
}

static void leave(void) {
    if (nesting == 1)
        pthread_mutex_unlock(&watch_lock);
    if (!--nesting && UNLIKELY(deferred_signal))
        stop_on(deferred_signal);
}

static uint32_t enter_from_site(void) {
    Trace trace;
    trace.depth = 0;
    if (!is_unwinding && !nesting) {
        is_unwinding = true;
        unwind_trace(&trace);
        is_unwinding = false;
    }
    enter();
    return ledger_site(&trace);
}

static void note(void *block, size_t size, uint32_t site) {
    tn_table_insert(&notes, (uintptr_t)block, (Note){.site = site, .size = size}.bits);
    ledger_count(site, size, tn_usable_size(block), 1);
}

static Entry *entry_of(const void *block, const char *operation) {
    Entry *entry = tn_table_find(&notes, (uintptr_t)block);
    if (LIKELY(entry))
        return entry;
    Trace trace;
    unwind_trace(&trace);
    uint32_t site = ledger_site(&trace);
    const FreedBlock *freed = quarantine_find(block);
    record->fault = (Fault){true, site, freed ? freed->allocated_at : UNKNOWN_SITE,
                            freed ? freed->freed_at : UNKNOWN_SITE};
    ledger_close();
    if (freed)
        tn_system_abort("invalid %s of %p: the block was already freed", operation, block);
    tn_blocks_reject(operation, block);
}

/* Blocks start out zeroed, so that what they held before hides no leak. */
static void *allocate_at(uint32_t site, size_t size, size_t align) {
    if (!tn_table_reserve(&notes)) {
        errno = ENOMEM;
        return NULL;
    }
    void *block = tn_blocks_allocate(size, align, true);
    if (!block) {
        quarantine_drain();
        block = tn_blocks_allocate(size, align, true);
    }
    if (block)
        note(block, size, site);
    return block;
}

static void free_at(uint32_t site, void *block) {
    Entry *entry = entry_of(block, "free");
    Note old = {.bits = entry->value};
    size_t usable = tn_usable_size(block);
    tn_table_erase(&notes, entry);
    quarantine_add((FreedBlock){~(uintptr_t)block, old.size, usable, old.site, site});
    ledger_count(old.site, old.size, usable, -1);
}

static void *resize_at(uint32_t site, void *block, size_t size, size_t align) {
    Entry *entry = entry_of(block, "realloc");
    Note old = {.bits = entry->value};
    size_t usable = tn_usable_size(block);
    void *moved;
    if (quarantine_wants(usable) && size > usable) {
        if ((moved = tn_blocks_allocate(size, align, true))) {
            memcpy(moved, block, usable);
            free_at(site, block);
        }
    } else if ((moved = quarantine_wants(usable) ? block : tn_blocks_resize(block, size, align))) {
        tn_table_erase(&notes, entry);
        ledger_count(old.site, old.size, usable, -1);
    }
    if (moved)
        note(moved, size, site);
    return moved;
}

void *watch_allocate(size_t size, size_t align, bool zeroed) {
    (void)zeroed;
    void *block = allocate_at(enter_from_site(), size, align);
    leave();
    return block;
}

void *watch_resize(void *block, size_t size, size_t align) {
    void *moved = resize_at(enter_from_site(), block, size, align);
    leave();
    return moved;
}

void watch_free(void *block) {
    if (!block)
        return;
    uint32_t site = UNKNOWN_SITE;
    if (quarantine_wants(1))
        site = enter_from_site();
    else
        enter();
    free_at(site, block);
    leave();
}

/* Bytes that the program is told it may use are searched for pointers, so it is told no more than
 * it asked for. */
size_t watch_usable_size(const void *block) {
    enter();
    size_t size = block ? (Note){.bits = entry_of(block, "size query")->value}.size : 0;
    leave();
    return size;
}

bool watch_trim(void) {
    enter();
    bool has_shrunk = tn_blocks_trim();
    leave();
    return has_shrunk;
}

void watch_note_descriptor(int descriptor) {
    if (!wants_descriptors || descriptor < 0 || nesting)
        return;
    KEEP_ERRNO;
    uint32_t site = enter_from_site();
    if (record->process == getpid())
        descriptors_note(descriptor, site);
    leave();
}

/* `thorough` is false for _exit and for a signal, which is how a forked child ends without tidying
 * what it inherited. It then answers only for its own blocks. */
static void finish(bool thorough, int signal) {
    if (nesting)
        return;
    enter();
    /* A child of vfork shares its parent's memory, and has no figures of its own. */
    if (record->process == getpid() && !record->finished) {
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
        quarantine_drain();
        record->finished = true;
        record->stopped_by = signal;
        if (thorough || !record->forked || wants_every_fork) {
            if (wants_leaks)
                leaks_search(&notes, thorough ? 0 : record->inherited_sites,
                             wants_descriptors ? descriptors_search : NULL);
            ledger_close();
        }
    }
    leave();
}

static void stop_on(int signal) {
    bool is_busy = nesting || is_unwinding;
    deferred_signal = is_busy ? signal : 0;
    if (is_busy)
        return;
    finish(false, signal);
    signals_die_of(signal);
}

static void at_exit(int status, void *unused) {
    (void)status;
    (void)unused;
    finish(true, 0);
}

EXPORTED void _exit(int status) {
    finish(false, 0);
    for (;;)
        syscall(SYS_exit_group, status);
}

EXPORTED void _Exit(int status) {
    _exit(status);
}

EXPORTED int dlclose(void *handle) {
    int (*next)(void *) = dlsym(RTLD_NEXT, "dlclose");
    int result = next(handle);
    unwind_forget();
    return result;
}

static void before_fork(void) {
    enter();
    ledger_before_fork();
}

static void after_fork_in_parent(void) {
    ledger_after_fork(false);
    leave();
}

static void after_fork_in_child(void) {
    KEEP_ERRNO;
    deferred_signal = 0;
    ledger_after_fork(true);
    if (wants_descriptors)
        descriptors_note_inherited();
    leave();
}

static const char *variable(char **environment, const char *name) {
    size_t length = strlen(name);
    for (; *environment; environment++)
        if (!strncmp(*environment, name, length) && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}

/* Runs before libc's own start, so getenv does not work yet; in return, the exit handler runs after
 * all others and after every destructor. */
static __attribute__((constructor(102))) void start(int argc, char **argv, char **environment) {
    const char *quarantine = variable(environment, WATCH_QUARANTINE_VARIABLE);
    openers_resolve();
    enter();
    ledger_publish(variable(environment, WATCH_FOLDER_VARIABLE), argc ? argv[0] : "");
    wants_leaks = variable(environment, WATCH_LEAKS_VARIABLE);
    wants_every_fork = variable(environment, WATCH_EVERY_FORK_VARIABLE);
    wants_descriptors = variable(environment, WATCH_DESCRIPTORS_VARIABLE);
    if (wants_descriptors)
        descriptors_note_inherited();
    if (wants_leaks)
        signals_stand_in(stop_on);
    quarantine_open(quarantine ? strtoull(quarantine, NULL, 10) : 0);
    threads_note_main(argv);
    leave();
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    on_exit(at_exit, NULL);
}
