/* A pool of threads that run closures. Here they count the primes below a million. */
#include <tenure.h>

tn_strict;

TN_CLOSURE(Job, void);
#define Task tn_box_dyn_t(Job)
#define Worker tn_thread_t(tn_receiver_t(Task))
TN_CHANNEL(Task);
TN_THREAD(tn_receiver_t(Task));
TN_VEC(Worker);

/* The sender is dropped first, so the workers run out of jobs and can be joined. */
typedef struct {
    tn_sender_t(Task) jobs;
    tn_vec_t(Worker) workers;
} Pool;
TN_TYPE(Pool, NULL, TN_FIELD(tn_sender_t(Task), jobs), TN_FIELD(tn_vec_t(Worker), workers));

static void work(tn_receiver_t(Task) *tn_mut jobs) {
    for (tn_local(Task) job = {0}; tn_receive(Task, *jobs, &job);)
        tn_invoke(job);
}

static Pool pool_new(int size) {
    tn_receiver(Task) jobs = tn_channel(Task);
    Pool pool = {.jobs = tn_sender_for(Task, jobs)};
    for (int i = 0; i < size; i++)
        tn_vec_push(&pool.workers,
                    tn_spawn(tn_receiver_t(Task), work, tn_receiver_clone(Task, jobs)));
    return pool;
}

static void pool_run(const Pool *tn_ref pool, Task job) {
    tn_send(Task, pool->jobs, job);
}

static bool is_prime(long number) {
    for (long divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number > 1;
}

TN_MUTEX(long);
typedef struct {
    long start;
    tn_arc_t(tn_mutex_t(long)) total;
} Count;
TN_TYPE(Count, NULL, TN_FIELD(tn_arc_t(tn_mutex_t(long)), total));

static void count_primes(Count *tn_mut count) {
    long found = 0;
    for (long number = count->start; number < count->start + 10000; number++)
        found += is_prime(number);
    tn_locked(long) total = tn_lock(&count->total->value);
    *total += found;
}
TN_CAPTURE(Job, Count, count_primes);

int main(void) {
    tn_arc(tn_mutex_t(long)) total = tn_arc_new(tn_mutex_t(long), .value = 0);
    tn_local(Pool) pool = pool_new(4);
    for (long start = 0; start < 1000000; start += 10000)
        pool_run(&pool, tn_closure(Job, Count, start, tn_clone(total)));
    tn_drop(Pool, &pool);
    tn_locked(long) primes = tn_lock(&total->value);
    printf("%ld\n", *primes);
}
