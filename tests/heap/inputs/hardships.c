/* hardships NAME [ARGUMENTS]: situations in which allocators are known to hang, crash or hoard. */
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "either.h"

#define MIB ((size_t)1 << 20)

static size_t resident_bytes(void) {
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(fscanf(file, "%*u %zu", &pages) == 1);
    fclose(file);
    return pages * getpagesize();
}

static void churn(void) {
    void *blocks[300];
    for (size_t index = 0; index < 300; index++)
        REQUIRE(blocks[index] = malloc(index % 100 ? index * index : index * 150000));
    for (size_t index = 0; index < 300; index++)
        free(blocks[index]);
}

static void *churn_for_ever(void *unused) {
    for (;;)
        churn();
}

static bool may_churn_in_forks = true;

static void churn_in_fork(void) {
    if (may_churn_in_forks)
        churn();
}

/* Registered before the library's own handlers, so it runs while they hold the locks. */
static void register_early_handlers(void) {
    pthread_atfork(churn_in_fork, churn_in_fork, churn_in_fork);
}
__attribute__((section(".preinit_array"),
               used)) static void (*early)(void) = register_early_handlers;

static void *churn_once(void *unused) {
    churn();
    return NULL;
}

static void forks(void) {
    pthread_t threads[2];
    for (int index = 0; index < 2; index++)
        pthread_create(&threads[index], NULL, churn_for_ever, NULL);
    for (int round = 0; round < 30; round++) {
        char *inherited = malloc(32);
        int status;
        if (!fork()) {
            free(inherited);
            in_thread(churn_once, NULL);
            _exit(0);
        }
        REQUIRE(wait(&status) > 0 && status == 0);
        free(inherited);
    }
}

static void *flush_for_ever(void *unused) {
    for (;;)
        fflush(NULL);
}

static void *allocate_holding_stream(void *unused) {
    for (;;) {
        flockfile(stdout);
        usleep(1000);
        free(malloc(MIB));
        funlockfile(stdout);
        usleep(100);
    }
}

/* fork needs the list of streams, whose holder waits for a stream, whose holder allocates. */
static void forks_beside_streams(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, flush_for_ever, NULL);
    pthread_create(&thread, NULL, allocate_holding_stream, NULL);
    alarm(30);
    for (int round = 0; round < 20; round++) {
        int status;
        if (!fork())
            _exit(fclose(fopen("/dev/null", "r")));
        REQUIRE(wait(&status) > 0 && status == 0);
    }
    _exit(0);
}

static pthread_key_t key;

/* Runs in every round of a thread's destructors, so also after the heap's own. */
static void allocate_while_ending(void *block) {
    free(block);
    free(malloc(100));
    static __thread int rounds;
    if (++rounds < 4)
        pthread_setspecific(key, malloc(100));
}

static void *short_life(void *previous) {
    free(previous);
    pthread_setspecific(key, malloc(100));
    for (size_t size = 16; size < 100000; size *= 2)
        free(memset(malloc(size), 1, size));
    return malloc(1000);
}

static void thread_exits(void) {
    free(malloc(1));
    pthread_key_create(&key, allocate_while_ending);
    void *block = NULL;
    for (int round = 0; round < 2000; round++)
        block = in_thread(short_life, block);
    REQUIRE(resident_bytes() < 16 * MIB);
}

static void *use_a_block_of_each_size(void *offset) {
    void *held[32];
    for (size_t index = 0; index < 32; index++)
        held[index] = malloc((index + (size_t)offset) % 32 * 32 + 1);
    for (size_t index = 0; index < 32; index++)
        free(held[index]);
    return held[(32 - (size_t)offset % 32) % 32];
}

/* The slabs of a thread that has ended serve the next, whatever it asks for first. */
static void brief_threads(void) {
    void *smallest = in_thread(use_a_block_of_each_size, NULL);
    for (size_t offset = 1; offset < 32; offset++)
        REQUIRE(in_thread(use_a_block_of_each_size, (void *)offset) == smallest);
}

static void **blocks;
static size_t count;

static void *free_all(void *unused) {
    for (size_t index = 0; index < count; index++)
        free(blocks[index]);
    return NULL;
}

/* Prints what stays resident of 256 MiB. The second round follows a churn that earns allowance. */
static void give_back(size_t smallest, size_t largest, const char *order) {
    size_t list_size = (256 * MIB / smallest + 1) * sizeof *blocks, before = resident_bytes();
    blocks = mmap(NULL, list_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int round = 0; round < 2; round++) {
        count = 0;
        for (size_t total = 0, size; total < (round ? 256 : 80) * MIB; total += size) {
            size = smallest + rand() % (largest - smallest + 1);
            size = size >> rand() % 12 > smallest ? size >> rand() % 12 | smallest : size;
            blocks[count++] = memset(malloc(size), 1, size);
        }
        for (size_t index = count; index > 1 && !strcmp(order, "shuffled"); index--) {
            size_t other = rand() % index;
            void *swapped = blocks[other];
            blocks[other] = blocks[index - 1];
            blocks[index - 1] = swapped;
        }
        strcmp(order, "elsewhere") ? free_all(NULL) : in_thread(free_all, NULL);
    }
    munmap(blocks, list_size);
    printf("%zu\n", resident_bytes() - before);
}

/* Huge pages must not make all of a barely used buffer resident, even after a dense start. */
static void sparse_buffers(void) {
    for (int count = 0; count < 10000; count++)
        memset(malloc(1000), 1, 1000);
    for (int count = 0; count < 1000; count++)
        *(char *)malloc(count % 2 ? 100000 : MIB) = 1;
    REQUIRE(resident_bytes() < 64 * MIB);
}

static size_t exhaust(size_t size) {
    void **list = NULL;
    size_t total = 0;
    for (void **block; (block = malloc(size)); list = block, total += size)
        *block = list;
    for (void **next; list; list = next) {
        next = *list;
        free(list);
    }
    return total;
}

/* Most of the limit can be had, in any size, also after another size has used it all. */
static void address_limit(void) {
    free(malloc(1));
    REQUIRE(!setrlimit(RLIMIT_AS, &(struct rlimit){128 * MIB, 128 * MIB}));
    in_thread(churn_once, NULL);
    static const size_t sizes[] = {64, 30 * MIB, 4096, MIB, 90 * MIB, 64};
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++)
        REQUIRE(exhaust(sizes[index]) >= 85 * MIB);
}

static pthread_barrier_t together;

static void *free_together(void *block) {
    pthread_barrier_wait(&together);
    free(block);
    return NULL;
}

static void racing_frees(void) {
    pthread_t threads[2];
    void *block = malloc(32);
    pthread_barrier_init(&together, NULL, 2);
    for (int index = 0; index < 2; index++)
        pthread_create(&threads[index], NULL, free_together, block);
    for (int index = 0; index < 2; index++)
        pthread_join(threads[index], NULL);
}

static volatile sig_atomic_t handler_forks;

static void fork_in_handler(int signal) {
    if (!fork())
        _exit(0);
    wait(NULL);
    handler_forks++;
}

static void forks_in_handler(void) {
    may_churn_in_forks = false;
    alarm(60);
    signal(SIGVTALRM, fork_in_handler);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    while (handler_forks < 30)
        free(malloc(300000));
    signal(SIGVTALRM, SIG_IGN);
}

static void shrinks_at_limit(void) {
    static const size_t sizes[] = {70 * MIB, 3 * MIB, 200000, 1000};
    char *held[4];
    for (int index = 0; index < 4; index++)
        strcpy(held[index] = malloc(sizes[index]), "kept");
    REQUIRE(!setrlimit(RLIMIT_AS, &(struct rlimit){128 * MIB, 128 * MIB}));
    for (int index = 4; index--;) {
        for (size_t size = MIB; size >= 16; size /= 2)
            while (malloc(size))
                continue;
        REQUIRE((held[index] = realloc(held[index], 16)) && !strcmp(held[index], "kept"));
    }
    REQUIRE(malloc(30 * MIB));
}

static void *serve_and_sleep(void *unused) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    for (size_t size = 16; size <= 256 * 1024; size += size / 4)
        for (int round = 0; round < 4; round++)
            free(memset(malloc(size), 1, size));
    pthread_mutex_unlock(&turn);
    pthread_barrier_wait(&together);
    pause();
    return NULL;
}

static void sleeping_threads(void) {
    pthread_t thread;
    pthread_barrier_init(&together, NULL, 101);
    for (int index = 0; index < 100; index++)
        REQUIRE(!pthread_create(&thread, NULL, serve_and_sleep, NULL));
    pthread_barrier_wait(&together);
    REQUIRE(resident_bytes() < 80 * MIB);
}

static long page_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

/* A buffer that is needed again and again stops going back to the system. */
static void reused_buffer(void) {
    long before = 0;
    for (int round = 0; round < 8; round++) {
        if (round == 3)
            before = page_faults();
        free(memset(malloc(33 * MIB), 1, 33 * MIB));
    }
    REQUIRE(page_faults() - before < 20);
}

/* Chunks that are aligned to their size are reused like any others, and are the heap's first. */
static void reused_aligned_chunks(void) {
    long before = 0;
    for (int round = 0; round < 8; round++) {
        if (round == 3)
            before = page_faults();
        for (size_t size = 4 * MIB; size >= MIB / 16; size /= 2) {
            char *chunk = aligned_alloc(size, size);
            REQUIRE(chunk && (size_t)chunk % size == 0);
            free(memset(chunk, 1, size));
        }
    }
    REQUIRE(page_faults() - before < 20);
}

/* Clearing a reused buffer gives back what was unused, and keeps the page that is always written.
 */
static void reused_sparse_buffer(void) {
    long before = page_faults();
    for (size_t round = 0; round < 200; round++) {
        char *zeroed = calloc(1, 4 * MIB);
        REQUIRE(!zeroed[0] && (round % 50 || !zeroed[3 * MIB]));
        zeroed[0] = 1;
        if (round % 50 == 49)
            zeroed[3 * MIB] = 1;
        free(zeroed);
    }
    REQUIRE(page_faults() - before < 100 && resident_bytes() < 4 * MIB);
}

static void sparse_huge_buffers(void) {
    for (size_t round = 0; round < 20; round++) {
        char *zeroed = calloc(1, 30 * MIB);
        for (size_t offset = 0; offset < 20; offset++)
            REQUIRE(!zeroed[offset * MIB]);
        zeroed[round * MIB] = 1;
        REQUIRE(resident_bytes() < 16 * MIB);
        free(zeroed);
    }
    for (int round = 0; round < 40; round++)
        *(char *)malloc(round % 2 ? 32 * MIB : 100 * MIB) = 1;
    REQUIRE(resident_bytes() < 16 * MIB);
}

int main(int argc, char **argv) {
    if (!strcmp(argv[1], "forks"))
        forks();
    else if (!strcmp(argv[1], "thread-exits"))
        thread_exits();
    else if (!strcmp(argv[1], "brief-threads"))
        brief_threads();
    else if (!strcmp(argv[1], "address-limit"))
        address_limit();
    else if (!strcmp(argv[1], "sparse-buffers"))
        sparse_buffers();
    else if (!strcmp(argv[1], "forks-beside-streams"))
        forks_beside_streams();
    else if (!strcmp(argv[1], "racing-frees"))
        racing_frees();
    else if (!strcmp(argv[1], "forks-in-handler"))
        forks_in_handler();
    else if (!strcmp(argv[1], "shrinks-at-limit"))
        shrinks_at_limit();
    else if (!strcmp(argv[1], "sleeping-threads"))
        sleeping_threads();
    else if (!strcmp(argv[1], "reused-buffer"))
        reused_buffer();
    else if (!strcmp(argv[1], "reused-aligned-chunks"))
        reused_aligned_chunks();
    else if (!strcmp(argv[1], "reused-sparse-buffer"))
        reused_sparse_buffer();
    else if (!strcmp(argv[1], "sparse-huge-buffers"))
        sparse_huge_buffers();
    else
        give_back(atol(argv[2]), atol(argv[3]), argv[4]);
    return 0;
}
