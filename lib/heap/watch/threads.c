#include "threads.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../table.h"
#include "listing.h"

/* glibc keeps this signal for itself, and so lets no thread block it. */
enum { UNBLOCKABLE_SIGNAL = 33, PATIENCE_MILLISECONDS = 3000 };

static Threads threads = {.threads = 1};
static size_t stopped;
static bool released;

static THREAD_LOCAL Span own_stack; /* the main thread's start is 0, as its stack grows */

void threads_note_main(const void *stack_end) {
    own_stack.end = (uintptr_t)stack_end;
}

/* The lowest address that this thread's stack has been written at. */
static uintptr_t high_water_mark(void) {
    KEEP_ERRNO;
    enum { BATCH = 16 };
    size_t page_size = getpagesize();
    uintptr_t lowest = own_stack.end & ~(page_size - 1);
    unsigned char resident[BATCH];
    for (uintptr_t end = lowest; end >= own_stack.start + page_size;) {
        size_t pages = own_stack.start ? smaller((end - own_stack.start) / page_size, BATCH) : 1;
        end -= pages * page_size;
        if (mincore((void *)end, pages * page_size, resident))
            break;
        while (pages--)
            if (resident[pages] & 1)
                lowest = end + pages * page_size;
    }
    while (lowest < own_stack.end && !*(const uintptr_t *)lowest)
        lowest += sizeof(uintptr_t);
    return lowest;
}

static uintptr_t measure_stack(void) {
    if (!own_stack.end)
        return 0;
    uintptr_t lowest = high_water_mark();
    uint64_t depth = own_stack.end - lowest;
    uint64_t *deepest = own_stack.start ? &threads.thread_stack_bytes : &threads.main_stack_bytes;
    uint64_t known = __atomic_load_n(deepest, __ATOMIC_RELAXED);
    while (depth > known && !__atomic_compare_exchange_n(deepest, &known, depth, true,
                                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    return lowest;
}

/* glibc keeps the stack for another thread, and what it still points to would not count as lost. */
static void end_thread(void *unused) {
    (void)unused;
    enum { OWN_FRAME = 256 };
    volatile uintptr_t *word = (uintptr_t *)measure_stack();
    for (; word && (char *)word < (char *)__builtin_frame_address(0) - OWN_FRAME; word++)
        if (*word)
            *word = 0;
}

typedef struct {
    void *(*function)(void *);
    void *argument;
} Start;

/* Leaves a gap, so that the thread's frames all lie in what end_thread wipes. */
static __attribute__((noinline)) void *call_below_gap(Start *start) {
    volatile char gap[1024] = {0};
    Start copy = *start;
    tn_system_unmap(start, sizeof *start);
    void *result = copy.function(copy.argument);
    (void)gap[0];
    return result;
}

/* Not inline, as the attributes are left pointing to a freed block. */
static __attribute__((noinline)) void note_own_stack(const void *end) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *bottom;
        size_t size;
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
        own_stack = (Span){(uintptr_t)bottom, (uintptr_t)end};
    }
}

static void *run_thread(void *start) {
    note_own_stack(__builtin_frame_address(0));
    __atomic_fetch_add(&threads.threads, 1, __ATOMIC_RELAXED);
    void *result;
    pthread_cleanup_push(end_thread, NULL);
    result = call_below_gap(start);
    pthread_cleanup_pop(true);
    return result;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*function)(void *), void *argument) {
    __typeof__(pthread_create) *next = dlsym(RTLD_NEXT, "pthread_create");
    Start *start = tn_system_map(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (Start){function, argument};
    int error = next(thread, attributes, run_thread, start);
    if (error)
        tn_system_unmap(start, sizeof *start);
    return error;
}

/* A thread that is on another stack, a coroutine's or a signal's, has all of its own searched. */
static void note_unused_stack(uintptr_t stack_pointer) {
    uintptr_t lowest = measure_stack();
    size_t index = __atomic_fetch_add(&threads.count, 1, __ATOMIC_RELAXED);
    if (index < MOST_STOPPED_THREADS && lowest <= stack_pointer && stack_pointer <= own_stack.end)
        threads.unused_stacks[index] = (Span){lowest, stack_pointer};
}

static void stop_here(int signal) {
    (void)signal;
    KEEP_ERRNO;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    note_unused_stack((uintptr_t)__builtin_frame_address(0));
    __atomic_fetch_add(&stopped, 1, __ATOMIC_RELEASE);
    while (!__atomic_load_n(&released, __ATOMIC_ACQUIRE))
        usleep(20000);
    sleep(1);
    pthread_setcancelstate(cancel_state, NULL);
}

/* sigaction refuses glibc's signal, so the action is made for another and copied by the kernel. */
static bool install_handler(void) {
    struct sigaction action = {.sa_handler = stop_here, .sa_flags = SA_RESTART}, old;
    sigfillset(&action.sa_mask);
    uint64_t kernel_action[8];
    return sigaction(SIGRTMAX, &action, &old) == 0 &&
           syscall(SYS_rt_sigaction, SIGRTMAX, NULL, kernel_action, sizeof(uint64_t)) == 0 &&
           sigaction(SIGRTMAX, &old, NULL) == 0 &&
           syscall(SYS_rt_sigaction, UNBLOCKABLE_SIGNAL, kernel_action, NULL, sizeof(uint64_t)) ==
               0;
}

/* A main thread that has called pthread_exit stays listed. */
static bool has_ended(int folder, const char *task) {
    char path[64], status[512] = "";
    stpcpy(stpncpy(path, task, 32), "/stat");
    int file = openat(folder, path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true;
    const char *name_end = read(file, status, sizeof status - 1) > 0 ? strrchr(status, ')') : NULL;
    close(file);
    return !name_end || name_end[2] == 'Z';
}

typedef struct {
    Table signalled;
    size_t running;
} Others;

static void signal_once(int folder, const char *name, int task, void *context) {
    Others *others = context;
    if (task == gettid() || has_ended(folder, name))
        return;
    others->running++;
    if (!tn_table_find(&others->signalled, task) && tn_table_reserve(&others->signalled)) {
        tn_table_insert(&others->signalled, task, 0);
        tgkill(getpid(), task, UNBLOCKABLE_SIGNAL);
    }
}

const Threads *threads_stop(uintptr_t stack_pointer) {
    note_unused_stack(stack_pointer);
    Others others = {0};
    if (!install_handler())
        return NULL;
    for (int waited = 0; waited < PATIENCE_MILLISECONDS; waited++) {
        size_t already = __atomic_load_n(&stopped, __ATOMIC_ACQUIRE);
        others.running = 0;
        if (!listing_each_number("/proc/self/task", signal_once, &others))
            break;
        if (others.running == already)
            return threads.count <= MOST_STOPPED_THREADS ? &threads : NULL;
        usleep(1000);
    }
    return NULL;
}

void threads_release(void) {
    __atomic_store_n(&released, true, __ATOMIC_RELEASE);
}
