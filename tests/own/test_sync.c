/* Mutexes, atomics, threads and channels. */
#include <stdatomic.h>

#include "support.h"

enum { THREADS = 4, TURNS = 20000 };

TN_MUTEX(long);
TN_CHANNEL(tn_box_t(long));
TN_CHANNEL(Token);

typedef struct {
    tn_mutex_t(long) locked;
    atomic_long counted;
} Totals;
TN_TYPE(Totals);

typedef struct {
    tn_arc_t(Totals) totals;
    tn_sender_t(tn_box_t(long)) out;
    tn_receiver_t(tn_box_t(long)) in;
    long sum;
} Worker;
TN_TYPE(Worker, NULL, TN_FIELD(tn_arc_t(Totals), totals),
        TN_FIELD(tn_sender_t(tn_box_t(long)), out), TN_FIELD(tn_receiver_t(tn_box_t(long)), in));
TN_THREAD(Worker);

static void count(Worker *worker) {
    for (int i = 0; i < TURNS; i++) {
        atomic_fetch_add(tn_atomic(worker->totals->value.counted), 1);
        tn_locked(long) total = tn_lock(&worker->totals->value.locked);
        ++*total;
    }
}

TEST(a_mutex_loses_no_update) {
    tn_arc(Totals) totals = tn_arc_new(Totals);
    {
        tn_scope(scope);
        for (int i = 0; i < THREADS; i++)
            tn_scope_spawn(scope, Worker, count, (Worker){.totals = tn_clone(totals)});
    }
    assert_int_equal(tn_strong_count(totals), 1);
    assert_int_equal(totals->value.locked.value, THREADS * TURNS);
    assert_int_equal(atomic_load(tn_atomic(totals->value.counted)), THREADS * TURNS);
}

static void produce(Worker *worker) {
    for (long i = 1; i <= TURNS; i++) {
        tn_send(tn_box_t(long), worker->out, tn_new(long, i));
        if (i % 5000 == 0)
            usleep(1000); /* so that the receivers fall asleep */
    }
}

static void consume(Worker *worker) {
    for (tn_box(long) number = NULL; tn_receive(tn_box_t(long), worker->in, &number);)
        worker->sum += *number;
}

TEST(each_value_is_received_once) {
    tn_receiver(tn_box_t(long)) in = tn_channel(tn_box_t(long));
    tn_sender(tn_box_t(long)) out = tn_sender_for(tn_box_t(long), in);
    tn_thread_t(Worker) consumers[THREADS];
    tn_scope(scope);
    for (int i = 0; i < THREADS; i++) {
        consumers[i] =
            tn_spawn(Worker, consume, (Worker){.in = tn_receiver_clone(tn_box_t(long), in)});
        tn_scope_spawn(scope, Worker, produce,
                       (Worker){.out = tn_sender_clone(tn_box_t(long), out)});
    }
    tn_drop(tn_sender_t(tn_box_t(long)), &out);
    long sum = 0;
    for (int i = 0; i < THREADS; i++) {
        tn_local(Worker) done = tn_join(Worker, consumers[i]);
        sum += done.sum;
    }
    assert_int_equal(sum, (long)THREADS * TURNS * (TURNS + 1) / 2);
}

TEST(a_channel_keeps_order_and_drops_the_rest) {
    tn_receiver(Token) in = tn_channel(Token);
    tn_sender(Token) out = tn_sender_for(Token, in);
    for (const char *letter = "abcd"; *letter; letter++)
        assert_true(tn_send(Token, out, (Token){*letter}));
    tn_local(Token) token = {0};
    assert_true(tn_receive(Token, in, &token) && tn_receive(Token, in, &token));
    assert_dropped("a");
    tn_drop(tn_receiver_t(Token), &in);
    assert_dropped("cd");
    assert_false(tn_send(Token, out, (Token){'e'}));
    tn_drop(Token, &token);
    assert_dropped("eb");
}

TN_THREAD(Token);

static void capitalise(Token *token) {
    token->letter = 'A';
}

TEST(dropping_a_thread_joins_it) {
    tn_thread(Token) thread = tn_spawn(Token, capitalise, (Token){'a'});
    tn_drop(tn_thread_t(Token), &thread);
    assert_dropped("A");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mutex_loses_no_update),
        cmocka_unit_test(each_value_is_received_once),
        cmocka_unit_test(a_channel_keeps_order_and_drops_the_rest),
        cmocka_unit_test(dropping_a_thread_joins_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
