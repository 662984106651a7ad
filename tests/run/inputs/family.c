/* The whole malloc family keeps glibc's contract. Prints where malloc came from. */
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *__libc_malloc(size_t size);

static void check(void *block, size_t size, size_t align) {
    assert(block && (uintptr_t)block % align == 0 && malloc_usable_size(block) >= size);
    memset(block, 0xff, malloc_usable_size(block));
    errno = EDOM;
    free(block);
    assert(errno == EDOM);
}

int main(void) {
    for (size_t size = 0; size < 50000000; size = size * 7 + 1) {
        void *block;
        check(malloc(size), size, 16);
        check(__libc_malloc(size), size, 16);
        char *zeroed = calloc(size, 1);
        assert(!size || (!zeroed[0] && !memcmp(zeroed, zeroed + 1, size - 1)));
        check(zeroed, size, 16);
        check(reallocarray(malloc(3), size + 1, 1), size + 1, 16);
        check(valloc(size), size, 4096);
        check(pvalloc(size), (size + 4095) / 4096 * 4096, 4096);
        for (size_t align = 8; align <= 1 << 22 && size < 1000000; align *= 8) {
            check(aligned_alloc(align, size), size, align);
            check(memalign(align - 1, size), size, align);
            assert(posix_memalign(&block, align, size) == 0);
            check(block, size, align);
        }
    }
    void *untouched = &untouched, *block = malloc(10);
    assert(posix_memalign(&untouched, 24, 1) == EINVAL &&
           posix_memalign(&untouched, 4, 1) == EINVAL);
    assert(posix_memalign(&untouched, 64, SIZE_MAX) == ENOMEM && untouched == &untouched);
    assert(!aligned_alloc(24, 48) && errno == EINVAL);
    assert(!malloc(SIZE_MAX) && errno == ENOMEM);
    assert(!calloc(SIZE_MAX / 2 + 2, 2) && !reallocarray(block, SIZE_MAX / 2 + 2, 2));
    assert(!pvalloc(SIZE_MAX) && !realloc(block, SIZE_MAX) && !realloc(block, 0));
    assert(malloc_usable_size(NULL) == 0);
    free(NULL);
    free(memset(malloc(1 << 20), 1, 1 << 20));
    malloc_trim(0);
    assert(malloc_trim(0) == 0);
    free(memset(malloc(1 << 20), 1, 1 << 20));
    assert(malloc_trim(0) == 1 || getenv("TENURE_WATCH_FOLDER")); /* a quarantine holds it */

    Dl_info origin;
    dladdr(dlsym(RTLD_DEFAULT, "malloc"), &origin);
    puts(strrchr(origin.dli_fname, '/') + 1);
}
