/* Arc between threads. tests/own/test_library_builds.py also runs this under ThreadSanitizer. */
#include <pthread.h>
#include <sched.h>

#include "support.h"

enum { THREADS = 3, ENOUGH_TO_BIAS = TN_ARC_CLONES_TO_EARN_BIAS_ + 100 };

/* Each thread writes its own mark without a lock, so a drop that is not ordered after every
 * release is a race. */
typedef struct {
    int *marks;
} Shared;

static int drops;

static void shared_drop(Shared *shared) {
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(shared->marks[i], 1);
    free(shared->marks);
    __atomic_fetch_add(&drops, 1, __ATOMIC_RELAXED);
}

TN_TYPE(Shared, shared_drop);

typedef struct {
    int number;
    uint64_t seed;
    tn_arc_t(Shared) strong[4];
    tn_arc_weak_t(Shared) weak;
} Worker;

static void churn(tn_arc_t(Shared) arc, size_t times) {
    for (size_t i = 0; i < times; i++)
        tn_release(tn_clone(arc));
}

static void *work(void *argument) {
    Worker *worker = argument;
    worker->strong[0]->value.marks[worker->number] = 1;
    for (int i = 0; i < 4; i++) {
        churn(worker->strong[i],
              random_below(&worker->seed, worker->number ? ENOUGH_TO_BIAS * 3 / 4 : 20000));
        tn_release(worker->strong[i]);
    }
    for (int i = 0; i < 50; i++)
        tn_release(tn_upgrade(worker->weak));
    tn_release(worker->weak);
    return NULL;
}

TEST(the_value_drops_once_whoever_is_last) {
    for (int round = 0; round < 200; round++) {
        drops = 0;
        tn_arc_t(Shared) arc = tn_arc_new(Shared, calloc(THREADS, sizeof(int)));
        churn(arc, round % 3 ? ENOUGH_TO_BIAS : 0);
        Worker workers[THREADS];
        for (int t = 0; t < THREADS; t++)
            workers[t] = (Worker){t,
                                  round * THREADS + t,
                                  {tn_clone(arc), tn_clone(arc), tn_clone(arc), tn_clone(arc)},
                                  tn_downgrade(arc)};
        tn_release(arc);
        pthread_t threads[THREADS];
        for (int t = 1; t < THREADS; t++)
            pthread_create(&threads[t], NULL, work, &workers[t]);
        work(&workers[0]);
        for (int t = 1; t < THREADS; t++)
            pthread_join(threads[t], NULL);
        assert_int_equal(drops, 1);
    }
}

static void *release_and_look(void *arc) {
    tn_release((tn_arc_t(Token))arc);
    return strdup(drop_log);
}

TEST(a_biased_value_drops_at_once_while_its_owner_waits) {
    tn_arc_t(Token) arc = tn_arc_new(Token, 'a');
    for (int i = 0; i < ENOUGH_TO_BIAS; i++)
        tn_release(tn_clone(arc));
    pthread_t thread;
    void *seen;
    pthread_create(&thread, NULL, release_and_look, arc);
    pthread_join(thread, &seen);
    assert_string_equal(seen, "a");
    free(seen);
    assert_dropped("a");
}

static void *bias_and_end(void *arc) {
    for (int i = 0; i < ENOUGH_TO_BIAS; i++)
        tn_release(tn_clone((tn_arc_t(Token))arc));
    return arc;
}

TEST(a_value_outlives_the_thread_it_was_biased_to) {
    tn_arc(Token) arc = tn_arc_new(Token, 'a');
    pthread_t thread;
    pthread_create(&thread, NULL, bias_and_end, arc);
    pthread_join(thread, NULL);
    assert_non_null(tn_get_mut(Token, &arc));
    tn_drop(tn_arc_t(Token), &arc);
    assert_dropped("a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_value_drops_once_whoever_is_last),
        cmocka_unit_test(a_biased_value_drops_at_once_while_its_owner_waits),
        cmocka_unit_test(a_value_outlives_the_thread_it_was_biased_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
