/* The generational collector, one promise at a time. tests/own/test_library_builds.py also runs
 * this at each optimisation level of both compilers. */
#include <pthread.h>

#include "collected.h"

TN_DECLARE(Pair);
struct Pair {
    long number;
    tn_gc_t(Pair) const left;
    long unused;
    tn_gc_t(Pair) const right;
};
TN_TYPE(Pair, NULL, TN_FIELD(tn_gc_t(Pair), left), TN_FIELD(tn_gc_t(Pair), right));

typedef struct {
    size_t count;
    tn_gc_t(Pair) const items[];
} Pairs;
TN_TYPE(Pairs, NULL, TN_TAIL(tn_gc_t(Pair), items, count));

typedef struct {
    size_t count;
    long items[];
} Numbers;
TN_TYPE(Numbers, NULL, TN_TAIL(long, items, count));

#define HEAP(...) tn_local(tn_gc_owner) heap = tn_gc_open((tn_gc_options){__VA_ARGS__})

static Pair *tree(tn_gc_heap *heap, int depth) {
    return depth ? tn_gc_new(heap, Pair, 1, .left = tree(heap, depth - 1),
                             .right = tree(heap, depth - 1))
                 : NULL;
}

static long total(const Pair *pair) {
    return pair ? pair->number + total(pair->left) + total(pair->right) : 0;
}

static Pair *prepend(tn_gc_heap *heap, Pair *list, long count) {
    for (long i = 0; i < count; i++)
        list = tn_gc_new(heap, Pair, 1, .left = list);
    return list;
}

static long length(const Pair *list) {
    long count = 0;
    for (; list; list = list->left)
        count += list->number;
    return count;
}

TEST(locals_and_temporaries_survive_any_allocation) {
    HEAP(.stress = true);
    Pair *root = tree(heap, 7);
    tn_gc_set(heap, root->left->right, tree(heap, 3));
    assert_int_equal(total(root), 127 - 31 + 7);
    Pair local = {1, .left = tree(heap, 2)};
    tn_gc_set(heap, local.right, tree(heap, 4));
    tree(heap, 2);
    assert_int_equal(total(&local), 19);
}

APART long *end_of_numbers(tn_gc_heap *heap, size_t count) {
    Numbers *numbers = tn_gc_new_tail(heap, Numbers, count);
    return numbers->items + count;
}

TEST(interior_and_past_the_end_pointers_hold_their_objects) {
    HEAP(.stress = true);
    for (long count = 3; count < 20000; count *= 5) {
        long *end = end_of_numbers(heap, count), *inside = &tree(heap, 1)->number;
        scrub_stack();
        for (long i = 1; i <= 3; i++)
            end[-i] = total(tree(heap, i)) + (tn_gc_new_tail(heap, Numbers, count) == NULL);
        tree(heap, 3);
        assert_true(end[-1] == 1 && end[-2] == 3 && end[-3] == 7 && *inside == 1);
    }
}

static tn_handle_t(Pair) moving, pinned, weak;
static uintptr_t hidden_moving, hidden_pinned;

APART void make_handles(tn_gc_heap *heap) {
    Pair *first = tree(heap, 3);
    tree(heap, 3);
    Pair *second = tree(heap, 2);
    moving = tn_gc_root(heap, Pair, first);
    weak = tn_gc_weak(heap, Pair, first);
    pinned = tn_gc_pin(heap, Pair, second);
    hidden_moving = ~(uintptr_t)first;
    hidden_pinned = ~(uintptr_t)second;
}

APART void look_at_handles(void) {
    assert_true(~(uintptr_t)tn_gc_get(moving) != hidden_moving && total(tn_gc_get(moving)) == 7);
    assert_true(~(uintptr_t)tn_gc_get(pinned) == hidden_pinned && total(tn_gc_get(pinned)) == 3);
    assert_ptr_equal(tn_gc_get(weak), tn_gc_get(moving));
}

TEST(roots_move_pins_stay_and_weak_handles_let_go) {
    HEAP();
    make_handles(heap);
    compact(heap);
    look_at_handles();
    tn_drop(tn_handle_t(Pair), &moving);
    collect(heap);
    assert_null(tn_gc_get(weak));
    tn_drop(tn_handle_t(Pair), &weak);
    tn_drop(tn_handle_t(Pair), &pinned);
}

/* Described once, and here collected: it owns a string and an Rc, and its drop allocates. */
typedef struct {
    tn_gc_heap *heap;
    tn_gc_t(Pair) const child;
    tn_string name;
    tn_rc_t(Token) token;
} Estate;

static tn_handle_t(Pair) heir;

static void estate_drop(Estate *estate) {
    prepend(estate->heap, NULL, 100000);
    assert_string_equal(tn_string_text(&estate->name), "name");
    heir = tn_gc_root(estate->heap, Pair, estate->child);
}

TN_TYPE(Estate, estate_drop, TN_FIELD(tn_gc_t(Pair), child), TN_FIELD(tn_string, name),
        TN_FIELD(tn_rc_t(Token), token));

APART void abandon_estate(tn_gc_heap *heap) {
    tn_gc_new(heap, Estate, heap, tree(heap, 5), tn_string_from(tn_str_from("name")),
              tn_rc_new(Token, 'r'));
}

TEST(a_drop_may_use_allocate_and_revive) {
    HEAP();
    abandon_estate(heap);
    collect(heap);
    assert_dropped("r");
    compact(heap);
    assert_int_equal(total(tn_gc_get(heir)), 31);
    tn_drop(tn_handle_t(Pair), &heir);
    tn_gc_new(heap, Token, 'c');
    tn_drop(tn_gc_owner, &heap);
    assert_dropped("c");
}

typedef struct {
    _Alignas(256) long number;
    tn_gc_t(Pair) const pair;
    char filler[300];
    tn_gc_t(Pair) const far;
} Aligned;
TN_TYPE(Aligned, NULL, TN_FIELD(tn_gc_t(Pair), pair), TN_FIELD(tn_gc_t(Pair), far));

TEST(over_aligned_objects_stay_aligned) {
    HEAP();
    tn_vec(size_t) handles = {0};
    for (int i = 0; i < 1000; i++) {
        Aligned *aligned = tn_gc_new(heap, Aligned, i, tree(heap, 2), .far = tree(heap, 3));
        if (i % 10 == 0)
            tn_vec_push(&handles, (size_t)tn_gc_root(heap, Aligned, aligned));
    }
    tn_gc_verify(heap);
    compact(heap);
    tn_each(each, handles) {
        tn_handle(Aligned) handle = (tn_handle_t(Aligned))*each;
        Aligned *aligned = tn_gc_get(handle);
        assert_int_equal((uintptr_t)aligned % 256, 0);
        assert_int_equal(total(aligned->pair) + total(aligned->far), 10);
    }
}

APART long fill(tn_gc_heap *heap) {
    Pair *list = NULL;
    long count = 0;
    for (Pair *longer; (longer = tn_gc_try_new(heap, Pair, ++count > 0, .left = list));)
        list = longer;
    assert_int_equal(length(list), count);
    return count;
}

static void overfill(void) {
    prepend(tn_gc_open((tn_gc_options){.limit = MIB}), NULL, 1000000);
}

TEST(a_limit_fails_cleanly_and_late) {
    HEAP(.limit = 4 * MIB);
    for (int round = 0; round < 3; round++) {
        scrub_stack();
        assert_in_range(fill(heap) * (sizeof(Pair) + 8), 4 * MIB * 95 / 100, 4 * MIB);
        collect(heap);
    }
    assert_null(tn_gc_try_new_tail(heap, Numbers, MIB));
    assert_null(tn_gc_try_new_tail(heap, Numbers, SIZE_MAX));
    assert_non_null(tn_gc_try_new_tail(heap, Numbers, 3 * MIB / sizeof(long)));
    assert_true(tn_gc_stats(heap).peak_heap_bytes <= 4 * MIB);
    assert_aborts(overfill, "out of memory: no room for 32 bytes of Pair");
}

TEST(many_sizes_share_a_heap_of_two_blocks) {
    HEAP(.limit = 64 * KIB);
    for (size_t i = 0; i < 20000; i++)
        tn_gc_new_tail(heap, Numbers, i % 10);
    tn_gc_statistics statistics = tn_gc_stats(heap);
    assert_in_range(statistics.pauses, 1, statistics.allocated_bytes / (4 * KIB));
}

TEST(ten_million_nodes_are_marked_without_recursion) {
    HEAP();
    Pair *list = prepend(heap, NULL, 10 * 1000 * 1000);
    collect(heap);
    assert_int_equal(length(list), 10 * 1000 * 1000);
}

/* Moves subtrees between a large array and its elements while a marking is under way. */
TEST(marking_in_steps_loses_nothing) {
    enum { COUNT = 100000 };
    for (size_t young_size = 0; young_size <= 64 * KIB; young_size += 64 * KIB) {
        HEAP(.young_size = young_size);
        Pairs *all = tn_gc_new_tail(heap, Pairs, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            tn_gc_set(heap, all->items[i], tree(heap, 2));
        uint64_t seed = 6;
        size_t steps_while_marking = 0;
        for (int step = 0; step < 1000000; step++) {
            Pair *const *a = &all->items[random_below(&seed, COUNT)];
            Pair *b = all->items[random_below(&seed, COUNT)], *left = (*a)->left;
            tn_gc_set(heap, (*a)->left, b->left);
            tn_gc_set(heap, b->left, left);
            tn_gc_set(heap, *a, tn_gc_new(heap, Pair, 1, (*a)->left, .right = (*a)->right));
            steps_while_marking += heap->marking;
        }
        assert_true(steps_while_marking > 10000);
        tn_gc_verify(heap);
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(total(all->items[i]), 3);
    }
}

/* From wherever the allocations stop, also in the middle of a marking. */
TEST(stores_alone_settle_the_heap_and_move_nothing) {
    enum { COUNT = 100000 };
    static uintptr_t addresses[COUNT];
    for (int stop_in_marking = 0; stop_in_marking < 2; stop_in_marking++) {
        HEAP(.young_size = 64 * KIB);
        Pairs *all = tn_gc_new_tail(heap, Pairs, COUNT);
        size_t made = 0;
        for (; made < COUNT || heap->marking != stop_in_marking; made++)
            tn_gc_set(heap, all->items[made % COUNT], tree(heap, 2));
        for (size_t i = 0; i < COUNT; i++)
            addresses[i] = (uintptr_t)all->items[i];
        assert_int_equal(heap->settled_size, 0);
        for (size_t i = 0; i < 10 * (size_t)COUNT; i++) {
            Pair *const *recent = &all->items[(made - 1 - i % 2) % COUNT];
            tn_gc_set(heap, *recent, *recent);
        }
        assert_true(heap->settled_size && !heap->marking);
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal((uintptr_t)all->items[i], addresses[i]);
        tn_gc_set(heap, all->items[0], tree(heap, 2));
        tn_gc_verify(heap);
        collect(heap);
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(total(all->items[i]), 3);
    }
}

/* What may lie dead or young is in proportion to what is live. */
TEST(a_small_heap_stays_small) {
    HEAP();
    for (int i = 0; i < 2000; i++)
        tn_gc_new_tail(heap, Numbers, 5000);
    assert_in_range(tn_gc_stats(heap).peak_heap_bytes, 1, 3 * MIB);
    Pairs *recent = tn_gc_new_tail(heap, Pairs, 40000);
    for (size_t i = 0; i < 400000; i++)
        tn_gc_set(heap, recent->items[i % 40000], tree(heap, 3)->left->left);
    assert_in_range(tn_gc_stats(heap).peak_heap_bytes, 1, 12 * MIB);
}

APART void thin_out(tn_gc_heap *heap, Pair *list, int one_in) {
    for (; list; list = list->left)
        for (int i = 1; i < one_in && list->left; i++)
            tn_gc_set(heap, list->left, list->left->left);
}

TEST(a_fragmented_heap_is_compacted_by_itself) {
    HEAP();
    Pair *list = prepend(heap, NULL, 1000000);
    thin_out(heap, list, 20);
    collect(heap);
    tn_gc_statistics statistics = tn_gc_stats(heap);
    assert_true(statistics.compactions == 1 && statistics.heap_bytes < 4 * MIB);
    assert_int_equal(length(list), 50000);
}

TEST(blocks_kept_by_pins_are_reclaimed) {
    HEAP(.young_size = 64 * KIB);
    for (int i = 0; i < 3000000; i++)
        tree(heap, 2);
    assert_in_range(tn_gc_stats(heap).peak_heap_bytes, 0, 12 * MIB);
}

TEST(statistics_and_the_log_tell_of_each_pause) {
    char printed[4096] = "";
    FILE *log = fmemopen(printed, sizeof printed, "w");
    HEAP(.young_size = MIB, .log = log);
    for (int i = 0; i < 100; i++)
        prepend(heap, NULL, 1000);
    fclose(log);
    tn_gc_statistics statistics = tn_gc_stats(heap);
    assert_int_equal(statistics.allocated_bytes, 100000 * (sizeof(Pair) + 8));
    assert_true(statistics.pauses == 3 && statistics.scavenges == 3);
    assert_true(strstr(printed, "gc pause 3: ") && strstr(printed, "scavenge"));
}

static void skip_the_barrier(void) {
    HEAP(.stress = true);
    Pair *old = tree(heap, 1), *young = tree(heap, 1);
    memcpy((void *)&old->right, &young, sizeof young);
    tree(heap, 1);
}

static void store_in_a_global(void) {
    static Pair *global;
    HEAP();
    tn_gc_set(heap, global, tree(heap, 1));
}

static void mix_two_heaps(void) {
    HEAP();
    Pair *pair = tree(heap, 1);
    tn_gc_set(heap, pair->left, tree(tn_gc_open((tn_gc_options){0}), 1));
}

static void *collect_there(void *heap) {
    tn_gc_collect(heap);
    return NULL;
}

static void use_on_another_thread(void) {
    HEAP();
    pthread_t thread;
    pthread_create(&thread, NULL, collect_there, heap);
    pthread_join(thread, NULL);
}

TEST(misuse_aborts_and_says_why) {
    assert_aborts(skip_the_barrier, "Pair.right");
    assert_aborts(store_in_a_global, "hold it through tn_gc_root");
    assert_aborts(mix_two_heaps, "not an object of this collected heap");
    assert_aborts(use_on_another_thread, "another thread");
}

static void *grow_trees(void *sum) {
    HEAP(.limit = 16 * MIB);
    Pair *kept = tree(heap, 12);
    for (int i = 0; i < 40; i++)
        *(long *)sum += total(tree(heap, 12)) - total(kept) + 1;
    return NULL;
}

TEST(each_thread_has_its_own_heap) {
    pthread_t threads[3];
    long sums[3] = {0};
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, grow_trees, &sums[i]);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(sums[i], 40);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locals_and_temporaries_survive_any_allocation),
        cmocka_unit_test(interior_and_past_the_end_pointers_hold_their_objects),
        cmocka_unit_test(roots_move_pins_stay_and_weak_handles_let_go),
        cmocka_unit_test(a_drop_may_use_allocate_and_revive),
        cmocka_unit_test(over_aligned_objects_stay_aligned),
        cmocka_unit_test(a_limit_fails_cleanly_and_late),
        cmocka_unit_test(many_sizes_share_a_heap_of_two_blocks),
        cmocka_unit_test(ten_million_nodes_are_marked_without_recursion),
        cmocka_unit_test(marking_in_steps_loses_nothing),
        cmocka_unit_test(stores_alone_settle_the_heap_and_move_nothing),
        cmocka_unit_test(a_small_heap_stays_small),
        cmocka_unit_test(a_fragmented_heap_is_compacted_by_itself),
        cmocka_unit_test(blocks_kept_by_pins_are_reclaimed),
        cmocka_unit_test(statistics_and_the_log_tell_of_each_pause),
        cmocka_unit_test(misuse_aborts_and_says_why),
        cmocka_unit_test(each_thread_has_its_own_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
