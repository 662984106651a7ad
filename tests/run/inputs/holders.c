/* Keeps blocks in every kind of place, and loses those on the lines marked with their size. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define APART __attribute__((noinline))

void *volatile global, *volatile interior, *volatile sink;
__thread void *volatile per_thread;
static pthread_barrier_t ready;

static APART void *make(size_t size) {
    void *block = malloc(size);
    sink = NULL;
    return block;
}

static inline __attribute__((always_inline)) void lose_inlined(void) {
    sink = malloc(1001); /* lost 1001 */
}

static APART void lose_cycle(void) {
    void *volatile *first = make(1002);  /* lost 1002 */
    void *volatile *second = make(1003); /* lost 1003 */
    *first = (void *)second;
    *second = (void *)first;
}

static APART void lose_beside_variable_array(int length) {
    volatile char array[length];
    array[0] = 0;
    sink = make(1004); /* lost 1004 */
    sink = (void *)(long)array[0];
}

static void lose_in_handler(int number) {
    sink = make(1005); /* lost 1005 */
    sink = NULL;
}

static void *lose_in_thread(void *unused) {
    void *volatile local = make(1006); /* lost 1006 */
    return NULL;
}

static void *hold_while_blocked(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    void *held = make(2001);
    pthread_barrier_wait(&ready);
    for (;;) {
        pause();
        __asm__ volatile("" : "+r"(held));
    }
}

static void *hold_while_running(void *unused) {
    void *held = make(2002);
    pthread_barrier_wait(&ready);
    for (;;)
        __asm__ volatile("" : "+r"(held));
}

static APART void keep_everywhere(void) {
    void **chain = global = make(2003);
    chain[5] = make(30 << 20);
    ((void **)chain[5])[1 << 20] = make(2004);
    interior = (char *)make(2005) + 1000;
    per_thread = make(2006);
    void **mapped = mmap(NULL, 1L << 30, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    mapped[1 << 20] = make(2007);
    mapped[0] = make(0);
    mapped[1] = memset(aligned_alloc(4096, 8192), 1, 8192);
    mprotect(mapped[1], 8192, PROT_NONE);
}

int main(int argc, char **argv) {
    pthread_t thread;
    pthread_barrier_init(&ready, NULL, 3);
    pthread_create(&thread, NULL, hold_while_blocked, NULL);
    pthread_create(&thread, NULL, hold_while_running, NULL);
    pthread_barrier_wait(&ready);
    pthread_create(&thread, NULL, lose_in_thread, NULL);
    pthread_join(thread, NULL);
    keep_everywhere();
    signal(SIGUSR1, lose_in_handler);
    raise(SIGUSR1);
    lose_inlined();
    lose_cycle();
    lose_beside_variable_array(argc + 100);
    sink = make(25000000); /* lost 25000000 */
    sink = NULL;
    return 0;
}
