/* Lets one program use malloc, or with -DLINKED the library's own calls. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef LINKED
#include <tenure/heap.h>
#define malloc(size) tn_try_alloc(size, 8)
#define aligned_alloc(align, size) tn_try_alloc(size, align)
#define calloc(count, size) tn_try_alloc_zeroed((count) * (size), 8)
#define realloc(block, size) tn_try_realloc(block, size, 8)
#define free(block) tn_free_sized(block, 32, 8)
#endif

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static inline void *in_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, function, argument));
    pthread_join(thread, &argument);
    return argument;
}
