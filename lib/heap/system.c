#include "system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *map_near(uintptr_t hint, size_t size) {
    KEEP_ERRNO;
    void *start =
        mmap((void *)hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void *tn_system_map(size_t size) {
    return map_near(0, size);
}

bool tn_system_map_at(uintptr_t address, size_t size) {
    void *start = map_near(address, size);
    if (start && (uintptr_t)start != address)
        tn_system_unmap(start, size);
    return (uintptr_t)start == address;
}

void *tn_system_remap(void *start, size_t old_size, size_t size) {
    KEEP_ERRNO;
    void *moved = mremap(start, old_size, size, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void tn_system_unmap(void *start, size_t size) {
    KEEP_ERRNO;
    if (size)
        munmap(start, size);
}

bool tn_system_discard(void *start, size_t size) {
    KEEP_ERRNO;
    size_t page_size = getpagesize();
    uintptr_t first = round_up((uintptr_t)start, page_size);
    uintptr_t end = ((uintptr_t)start + size) & ~(page_size - 1);
    return first >= end || madvise((void *)first, end - first, MADV_DONTNEED) == 0;
}

size_t tn_system_resident_size(void *start, size_t size) {
    KEEP_ERRNO;
    unsigned char pages[HUGE_PAGE_SIZE / (4 * KIB)];
    size_t page_size = getpagesize(), resident = 0;
    if (mincore(start, size, pages) == 0)
        for (size_t page = 0; page < size / page_size; page++)
            resident += pages[page] & 1;
    return resident * page_size;
}

void tn_system_zero(char *start, size_t size) {
    /* Asking costs as much as writing a small block, and a fault as much as several pages. The
     * largest blocks have huge pages, which look used after one read and are cheap to fault in. */
    const size_t sample = 256 * KIB, largest_sampled = 20 * MIB;
    bool discards = size >= largest_sampled;
    if (!discards && size >= 2 * sample)
        discards = tn_system_resident_size(start + (size / 2 & ~(sample - 1)), sample) < sample / 8;
    /* Even a barely used block has its first page written. Keeping that saves a fault, and keeps
     * the kernel from freeing the page table too. */
    size_t kept = getpagesize();
    memset(start, 0, discards && tn_system_discard(start + kept, size - kept) ? kept : size);
}

void tn_system_prefer_huge_pages(void *start, size_t size) {
    KEEP_ERRNO;
    madvise(start, size, MADV_HUGEPAGE);
}

void tn_system_avoid_huge_pages(void *start, size_t size) {
    KEEP_ERRNO;
    madvise(start, size, MADV_NOHUGEPAGE);
}

void tn_system_abort(const char *format, ...) {
    char line[256] = "tenure: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    while (write(STDERR_FILENO, line, length) < 0 && errno == EINTR)
        continue;
    abort();
}
