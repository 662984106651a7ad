#include "leaks.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>

#include "../range.h"
#include "ledger.h"
#include "threads.h"
#include "watch.h"

typedef enum { LOST, REACHABLE, LOST_INDIRECTLY } Fate;

typedef struct {
    uintptr_t start;
    Note note;
} Block;

typedef struct {
    Block *blocks; /* by address */
    size_t count;
    uint8_t *fates;
    size_t *pending, pending_count; /* marked, but not yet searched */
    Fate marking;
    const Block *origin; /* of a search among lost blocks: it does not keep itself */
    Span *ignored;       /* by address */
    size_t ignored_count;
    int page_map;
} Search;

/* DWARF's numbers for the registers that a call preserves. */
#ifdef __x86_64__
static const int preserved_registers[] = {3, 6, 12, 13, 14, 15};
#elif defined(__aarch64__)
static const int preserved_registers[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29};
#else
#error "the search for leaks needs this processor's preserved registers"
#endif

enum { REGISTERS = sizeof preserved_registers / sizeof *preserved_registers };

typedef struct {
    bool is_next;
    uintptr_t stack_pointer, registers[REGISTERS];
} Caller;

/* The frames of exit lie over those of functions that have returned, and their gaps still hold the
 * very pointers that were lost. So the stack counts only from the caller of exit upward. */
static _Unwind_Reason_Code find_caller(struct _Unwind_Context *context, void *argument) {
    Caller *caller = argument;
    uintptr_t function = _Unwind_GetRegionStart(context);
    if (caller->is_next || !caller->stack_pointer) {
        caller->stack_pointer = _Unwind_GetCFA(context);
        for (size_t index = 0; index < REGISTERS; index++)
            caller->registers[index] = _Unwind_GetGR(context, preserved_registers[index]);
    }
    if (caller->is_next)
        return _URC_END_OF_STACK;
    caller->is_next = function == (uintptr_t)exit || function == (uintptr_t)_exit;
    return _URC_NO_REASON;
}

static uintptr_t end_of(const Block *block) {
    return block->start + larger(block->note.size, 1);
}

static Block *block_around(const Search *search, uintptr_t address) {
    Block *block = search->blocks;
    if (address < block->start || address >= end_of(&block[search->count - 1]))
        return NULL;
    for (size_t count = search->count; count > 1; count -= count / 2)
        block += block[count / 2].start <= address ? count / 2 : 0;
    return address < end_of(block) ? block : NULL;
}

static void mark(Search *search, const Block *block) {
    search->fates[block - search->blocks] = search->marking;
    search->pending[search->pending_count++] = block - search->blocks;
}

static void mark_from(Search *search, uintptr_t start, uintptr_t end) {
    for (start = round_up(start, sizeof start); start + sizeof start <= end;
         start += sizeof start) {
        const Block *block = block_around(search, *(const uintptr_t *)start);
        if (block && block != search->origin && search->fates[block - search->blocks] == LOST)
            mark(search, block);
    }
}

/* A program may protect the pages of a block, and a mapped file may be shorter than its mapping. */
static void mark_from_page(Search *search, uintptr_t start, uintptr_t end) {
    char byte;
    struct iovec to = {&byte, 1}, from = {(void *)start, 1};
    if (process_vm_readv(gettid(), &to, 1, &from, 1, 0) == 1 || errno != EFAULT)
        mark_from(search, start, end);
}

/* Passes over the pages that were never touched, of which there may be terabytes. */
static void mark_from_pages(Search *search, uintptr_t start, uintptr_t end, bool outside_blocks) {
    enum { BATCH = 4096 };
    static uint64_t pages[BATCH];
    const uint64_t present_or_swapped = (uint64_t)3 << 62;
    size_t page_size = getpagesize();
    while (start < end) {
        size_t first = start / page_size, count = smaller((end - 1) / page_size - first + 1, BATCH);
        ssize_t size = count * sizeof *pages;
        if (pread(search->page_map, pages, size, first * sizeof *pages) != size)
            memset(pages, 0xff, size);
        for (size_t page = 0; page < count; page++) {
            uintptr_t page_end = smaller((first + page + 1) * page_size, end);
            if (pages[page] & present_or_swapped &&
                !(outside_blocks && block_around(search, start)))
                mark_from_page(search, start, page_end);
            start = page_end;
        }
    }
}

static void mark_from_block(Search *search, const Block *block) {
    size_t size = block->note.size, page_size = getpagesize();
    if (size >= 2 * page_size || (size >= page_size && block->start % page_size == 0))
        mark_from_pages(search, block->start, block->start + size, false);
    else
        mark_from(search, block->start, block->start + size);
}

static void mark_pending(Search *search) {
    while (search->pending_count)
        mark_from_block(search, &search->blocks[search->pending[--search->pending_count]]);
}

static void mark_from_mapping(Search *search, uintptr_t start, uintptr_t end) {
    for (size_t index = 0; index < search->ignored_count && start < end; index++) {
        Span ignored = search->ignored[index];
        if (ignored.end > start) {
            mark_from_pages(search, start, smaller(ignored.start, end), true);
            start = ignored.end;
        }
    }
    mark_from_pages(search, start, end, true);
}

/* A line of the kernel's list reads "start-end rwxp offset device inode path". */
static void mark_from_listed(Search *search, char *line) {
    uintptr_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
    const char *path = strchr(line, '/');
    bool is_shared_file = line[4] == 's' && path && !strstr(path, "(deleted)");
    if (line[1] == 'r' && line[2] == 'w' && !is_shared_file)
        mark_from_mapping(search, start, end);
}

static bool mark_from_roots(Search *search) {
    static char text[16384];
    int file = open("/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    size_t kept = 0;
    ssize_t size;
    while ((size = read(file, text + kept, sizeof text - kept)) > 0) {
        char *line = text, *end = text + kept + size;
        for (char *newline; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
            *newline = '\0';
            mark_from_listed(search, line);
        }
        kept = end - line;
        memmove(text, line, kept);
    }
    close(file);
    return size == 0;
}

/* Sorts blocks or spans by their first word. qsort would allocate, and leave addresses behind. */
typedef struct __attribute__((may_alias)) {
    uintptr_t address, other;
} Sortable;

static void sort_by_address(void *items, void *spare, size_t count) {
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
    static size_t places[DIGITS];
    Sortable *from = items, *to = spare;
    for (unsigned shift = 4; shift < 48; shift += DIGIT_BITS) {
        memset(places, 0, sizeof places);
        for (size_t index = 0; index < count; index++)
            places[(from[index].address >> shift) % DIGITS]++;
        for (size_t digit = 0, total = 0; digit < DIGITS; digit++) {
            total += places[digit];
            places[digit] = total - places[digit];
        }
        for (size_t index = 0; index < count; index++)
            to[places[(from[index].address >> shift) % DIGITS]++] = from[index];
        Sortable *sorted = to; /* after four passes, that is `items` */
        to = from;
        from = sorted;
    }
}

static Span span_of(const void *start, size_t size) {
    return (Span){(uintptr_t)start, (uintptr_t)start + size};
}

static void count_lost(const Search *search) {
    for (size_t index = 0; index < search->count; index++) {
        if (search->fates[index] == REACHABLE)
            continue;
        Note note = search->blocks[index].note;
        Site *site = &record->sites[note.site];
        site->lost_blocks++;
        site->lost_bytes += note.size;
        site->indirect_blocks += search->fates[index] == LOST_INDIRECTLY;
    }
}

static bool search_blocks(const Table *notes, uint32_t first_site, const Threads *threads,
                          const Caller *caller) {
    enum { OWN_SPANS = 5 };
    size_t count = notes->count, most = larger(count, threads->count + OWN_SPANS);
    size_t work_size = most * (3 * sizeof(Sortable) + 1);
    Sortable *work = tn_system_map(work_size);
    if (!work)
        return false;
    Search search = {
        .blocks = (Block *)work,
        .pending = (size_t *)(work + most),
        .ignored = (Span *)(work + 2 * most),
        .fates = (uint8_t *)(work + 3 * most),
        .marking = REACHABLE,
        .page_map = open("/proc/thread-self/pagemap", O_RDONLY | O_CLOEXEC),
    };
    for (const Entry *entry = notes->entries; search.count < count; entry++)
        if (entry->key)
            search.blocks[search.count++] = (Block){~entry->key, {.bits = entry->value}};
    sort_by_address(search.blocks, search.pending, count);

    const Span own[OWN_SPANS] = {
        span_of(work, work_size),
        span_of(notes->entries, notes->capacity * sizeof(Entry)),
        span_of(record, sizeof *record + record->site_count * sizeof(Site)),
        {(uintptr_t)__ehdr_start, (uintptr_t)_end},
        {(uintptr_t)tn_range.states, (uintptr_t)page_address(tn_range.mapped_pages)},
    };
    memcpy(mempcpy(search.ignored, own, sizeof own), threads->unused_stacks,
           threads->count * sizeof(Span));
    search.ignored_count = OWN_SPANS + threads->count;
    sort_by_address(search.ignored, search.pending, search.ignored_count);

    for (size_t index = 0; first_site && index < count; index++)
        if (search.blocks[index].note.site < first_site)
            mark(&search, &search.blocks[index]);
    mark_from(&search, (uintptr_t)caller->registers, (uintptr_t)(caller->registers + REGISTERS));
    bool complete = mark_from_roots(&search);
    mark_pending(&search);

    search.marking = LOST_INDIRECTLY;
    for (size_t index = 0; complete && index < count; index++) {
        if (search.fates[index] == LOST) {
            search.origin = &search.blocks[index];
            mark_from_block(&search, search.origin);
            mark_pending(&search);
        }
    }
    if (complete)
        count_lost(&search);
    close(search.page_map);
    tn_system_unmap(work, work_size);
    return complete;
}

void leaks_search(const Table *notes, uint32_t first_site,
                  void (*while_stopped)(const Table *notes)) {
    Caller caller = {0};
    __builtin_unwind_init(); /* so that the unwinder knows where every register is */
    _Unwind_Backtrace(find_caller, &caller);
    record->leak_search = LEAKS_SEARCH_FAILED;
    const Threads *threads = threads_stop(caller.stack_pointer);
    if (threads) {
        record->main_stack_bytes = threads->main_stack_bytes;
        record->thread_stack_bytes = threads->thread_stack_bytes;
        record->threads = threads->threads;
        if (!notes->count || search_blocks(notes, first_site, threads, &caller))
            record->leak_search = LEAKS_SOUGHT;
        if (while_stopped)
            while_stopped(notes);
    }
    threads_release();
}
