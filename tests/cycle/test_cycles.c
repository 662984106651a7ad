/* The cycle collector. */
#include <pthread.h>

#include "../own/support.h"

/* Links of every shape that the collector must follow. */
TN_DECLARE(Node);
TN_DECLARE(Extra);
TN_VEC(tn_rc_t(Node));
TN_CELL(tn_rc_t(Node));
TN_ENUM(Choice, (Number, size_t), (Linked, tn_rc_t(Node)));
TN_MAP(Named, int, Choice);
TN_DEQUE(tn_rc_t(Node));

#define Holder_methods TN_METHOD_MUT(tn_rc_t(Node) *, link)
TN_TRAIT(Holder);

struct Extra {
    tn_box_t(Extra) next;
    tn_rc_t(Node) link;
};
TN_TYPE(Extra, NULL, TN_FIELD(tn_box_t(Extra), next), TN_FIELD(tn_rc_t(Node), link));

static tn_rc_t(Node) *extra_link(Extra *extra) {
    return &extra->link;
}
TN_IMPL(Holder, Extra, extra);

struct Node {
    size_t id;
    void (*on_drop)(Node *);
    tn_rc_t(Node) direct;
    tn_cell_t(tn_rc_t(Node)) cell;
    tn_box_t(Extra) boxed;
    tn_vec_t(tn_rc_t(Node)) listed;
    tn_box_dyn_t(Holder) held;
    Choice chosen;
    Named named;
    tn_deque_t(tn_rc_t(Node)) queued;
    tn_weak_t(Node) weak;
    size_t count;
    tn_rc_t(Node) tail[];
};

enum { NODES = 30000, LINKS = 10 };
static unsigned char times_dropped[NODES];

static void node_drop(Node *node) {
    assert_int_equal(++times_dropped[node->id], 1);
    if (node->on_drop)
        node->on_drop(node);
}

TN_TYPE(Node, node_drop, TN_FIELD(tn_rc_t(Node), direct), TN_FIELD(tn_cell_t(tn_rc_t(Node)), cell),
        TN_FIELD(tn_box_t(Extra), boxed), TN_FIELD(tn_vec_t(tn_rc_t(Node)), listed),
        TN_FIELD(tn_box_dyn_t(Holder), held), TN_FIELD(Choice, chosen), TN_FIELD(Named, named),
        TN_FIELD(tn_deque_t(tn_rc_t(Node)), queued), TN_FIELD(tn_weak_t(Node), weak),
        TN_TAIL(tn_rc_t(Node), tail, count));

static tn_rc_t(Node) node_new(size_t id) {
    times_dropped[id] = 0;
    tn_rc_t(Node) node =
        tn_rc_new_tail(Node, 2, .id = id, .boxed = tn_new(Extra, .next = tn_new(Extra)),
                       .held = tn_into_dyn(Holder, Extra, tn_new(Extra)));
    Node *inside = tn_get_mut(Node, &node);
    tn_vec_push(&inside->listed, NULL);
    inside->chosen = tn_make(Choice, Linked, NULL);
    tn_map_insert(Named, &inside->named, 1, tn_make(Choice, Linked, NULL));
    tn_map_insert(Named, &inside->named, 2, tn_make(Choice, Number, id));
    tn_deque_push_back(tn_rc_t(Node), &inside->queued, NULL);
    tn_deque_push_front(tn_rc_t(Node), &inside->queued, NULL); /* so that the ring wraps */
    return tn_move(node);
}

static tn_rc_t(Node) *link_of(tn_rc_t(Node) from, size_t which) {
    Node *node = (Node *)&from->value;
    tn_rc_t(Node) *links[LINKS] = {&node->direct,
                                   &node->cell.value,
                                   &node->tail[1],
                                   node->listed.data,
                                   tn_call(node->held, link),
                                   &node->boxed->next->link,
                                   &tn_as(node->chosen, Linked),
                                   &tn_as(*tn_map_get_mut(Named, &node->named, 1), Linked),
                                   tn_deque_get_mut(tn_rc_t(Node), &node->queued, 0),
                                   tn_deque_get_mut(tn_rc_t(Node), &node->queued, 1)};
    return links[which];
}

static void link_nodes(tn_rc_t(Node) from, size_t which, tn_rc_t(Node) to) {
    tn_replace(tn_rc_t(Node), link_of(from, which), tn_clone(to));
}

enum { ROOTS = 40 };
static size_t model[NODES][LINKS]; /* 0 is no node */

static void reach(size_t id, bool *reached) {
    if (!id || reached[id])
        return;
    reached[id] = true;
    for (int i = 0; i < LINKS; i++)
        reach(model[id][i], reached);
}

TEST(random_graphs_follow_the_reachability_model) {
    size_t threshold = tn_cycles_set_threshold(7), next_id = 1;
    uint64_t seed = 5;
    tn_rc_t(Node) roots[ROOTS] = {0};
    for (int step = 1; next_id < NODES; step++) {
        size_t a = random_below(&seed, ROOTS), b = random_below(&seed, ROOTS);
        size_t which = random_below(&seed, LINKS), choice = random_below(&seed, 10);
        if (choice < 2 || !roots[a]) {
            tn_replace(tn_rc_t(Node), &roots[a], node_new(next_id++));
        } else if (choice < 4) {
            tn_replace(tn_rc_t(Node), &roots[b], tn_clone(*link_of(roots[a], which)));
        } else {
            model[roots[a]->value.id][which] = roots[b] ? roots[b]->value.id : 0;
            link_nodes(roots[a], which, roots[b]);
        }
        if (step % 500)
            continue;
        bool exact = step % 3000 == 0, reached[NODES] = {0};
        if (exact)
            tn_cycles_collect();
        for (int i = 0; i < ROOTS; i++)
            reach(roots[i] ? roots[i]->value.id : 0, reached);
        for (size_t id = 1; id < next_id; id++)
            if (reached[id] ? times_dropped[id] : exact && !times_dropped[id])
                fail_msg("node %zu at step %d: reached is %d", id, step, reached[id]);
    }
    for (int i = 0; i < ROOTS; i++)
        tn_release(roots[i]);
    tn_cycles_collect();
    tn_cycles_statistics statistics = tn_cycles_stats();
    assert_true(statistics.tracked == 0 && statistics.freed > 1000);
    assert_true(statistics.collections[0] > statistics.collections[1] && statistics.collections[1]);
    tn_cycles_set_threshold(threshold);
}

/* Two nodes that point to each other; the first also weakly to the second. */
static void leak_pair(void (*on_drop)(Node *)) {
    tn_rc(Node) a = node_new(1), b = node_new(2);
    Node *first = tn_get_mut(Node, &a);
    first->on_drop = on_drop;
    first->weak = tn_downgrade(b);
    link_nodes(a, 0, b);
    link_nodes(b, 3, a);
}

static void look_around(Node *node) {
    assert_null(tn_upgrade(node->weak));
    assert_ptr_equal(&node->direct->value.listed.data[0]->value, node);
    assert_int_equal(tn_cycles_collect(), 0);
}

TEST(a_drop_sees_whole_neighbours_and_dead_weaks) {
    leak_pair(look_around);
    assert_int_equal(tn_cycles_collect(), 2);
}

static tn_rc_t(Node) revived;

static void revive(Node *node) {
    revived = tn_clone(node->direct);
}

TEST(a_revived_value_stays_whole_and_drops_once) {
    leak_pair(revive);
    assert_int_equal(tn_cycles_collect(), 0);
    assert_int_equal(tn_cycles_stats().revived, 2);
    assert_int_equal(revived->value.listed.data[0]->value.id, 1);
    tn_drop(tn_rc_t(Node), &revived);
    assert_int_equal(tn_cycles_collect(), 2);

    leak_pair(revive);
    tn_cycles_collect();
    link_nodes(revived, 3, NULL);
    tn_drop(tn_rc_t(Node), &revived);
    assert_true(times_dropped[1] == 1 && times_dropped[2] == 1 && !tn_cycles_stats().tracked);
}

static void allocate_and_unlink(Node *node) {
    for (size_t id = 10; id < 5010; id++) {
        tn_rc(Node) fresh = node_new(id);
        link_nodes(fresh, 1, fresh);
    }
    tn_drop(tn_rc_t(Node), &node->direct);
}

TEST(a_drop_may_allocate_and_release) {
    leak_pair(allocate_and_unlink);
    assert_int_equal(tn_cycles_collect(), 2);
    assert_int_equal(tn_cycles_collect(), 5000);
}

TN_DECLARE(Ring);
struct Ring {
    tn_rc_t(Ring) next;
    tn_rc_t(Token) outside;
};
TN_TYPE(Ring, NULL, TN_FIELD(tn_rc_t(Ring), next), TN_FIELD(tn_rc_t(Token), outside));

static tn_rc_t(Ring) ring_new(size_t length) {
    tn_rc_t(Ring) first = tn_rc_new(Ring);
    Ring *end = tn_get_mut(Ring, &first);
    while (--length)
        first = tn_rc_new(Ring, .next = first);
    end->next = tn_clone(first);
    end->outside = tn_rc_new(Token, 'o');
    return first;
}

TEST(ten_million_values_are_collected_without_recursion) {
    tn_rc_t(Ring) ring = ring_new(10 * 1000 * 1000);
    tn_weak(Ring) weak = tn_downgrade(ring);
    assert_int_equal(tn_cycles_collect(), 0);
    tn_release(ring);
    assert_int_equal(tn_cycles_collect(), 10 * 1000 * 1000);
    assert_null(tn_upgrade(weak));
    assert_dropped("o");
}

TN_DECLARE(Fork);
struct Fork {
    tn_rc_t(Fork) links[2];
};
TN_TYPE(Fork, NULL, TN_FIELD(tn_rc_t(Fork), links));

/* Large ranges are searched in another order when their links lead far, and values that hold only
 * links are freed in runs, which survivors and weakly held values break. */
static void check_large_graph(size_t reach_of_links, uint64_t seed) {
    enum { FORKS = 60000, ROOT_EVERY = 5000, WEAK_EVERY = 701 };
    static tn_rc_t(Fork) forks[FORKS];
    static size_t targets[FORKS][2], counts[FORKS], queue[FORKS];
    tn_weak_t(Fork) weaks[FORKS / WEAK_EVERY + 1];
    size_t reached = 0;
    for (size_t id = 0; id < FORKS; id++) {
        forks[id] = tn_rc_new(Fork);
        if ((counts[id] = id % ROOT_EVERY == 0))
            queue[reached++] = id;
        if (id % WEAK_EVERY == 0)
            weaks[id / WEAK_EVERY] = tn_downgrade(forks[id]);
    }
    for (size_t id = 0; id < FORKS; id++) {
        for (int i = 0; i < 2; i++) {
            size_t step = random_below(&seed, reach_of_links);
            targets[id][i] = (id + FORKS + step - reach_of_links / 2) % FORKS;
            ((Fork *)&forks[id]->value)->links[i] = tn_clone(forks[targets[id][i]]);
        }
    }
    for (size_t next = 0; next < reached; next++)
        for (int i = 0; i < 2; i++)
            if (counts[targets[queue[next]][i]]++ == 0)
                queue[reached++] = targets[queue[next]][i];
    for (size_t id = 0; id < FORKS; id++)
        if (id % ROOT_EVERY)
            tn_release(forks[id]);

    tn_cycles_collect();
    assert_int_equal(tn_cycles_stats().tracked, reached);
    for (size_t next = 0; next < reached; next++)
        assert_int_equal(tn_strong_count(forks[queue[next]]), counts[queue[next]]);
    for (size_t id = 0; id < FORKS; id += WEAK_EVERY) {
        tn_rc(Fork) upgraded = tn_upgrade(weaks[id / WEAK_EVERY]);
        assert_int_equal(upgraded != NULL, counts[id] != 0);
        tn_release(weaks[id / WEAK_EVERY]);
    }
    for (size_t id = 0; id < FORKS; id += ROOT_EVERY)
        tn_release(forks[id]);
    tn_cycles_collect();
    assert_int_equal(tn_cycles_stats().tracked, 0);
}

TEST(large_graphs_follow_the_reachability_model) {
    size_t threshold = tn_cycles_set_threshold(0);
    for (size_t reach_of_links = 6; reach_of_links <= 60000; reach_of_links *= 10)
        check_large_graph(reach_of_links, reach_of_links);
    tn_cycles_set_threshold(threshold);
}

TEST(values_without_counted_pointers_are_not_tracked) {
    tn_rc(tn_string) text = tn_rc_from(tn_string, tn_string_from(tn_str_from("text")));
    tn_rc(int) number = tn_rc_new(int, 1);
    assert_int_equal(tn_cycles_stats().tracked, 0);
    tn_rc(Extra) extra = tn_rc_new(Extra);
    assert_int_equal(tn_cycles_stats().tracked, 1);
}

TEST(thresholds_bound_the_garbage) {
    for (int i = 0; i < 100000; i++) {
        tn_rc(Ring) ring = tn_rc_new(Ring);
        ((Ring *)&ring->value)->next = tn_clone(ring);
    }
    assert_in_range(tn_cycles_stats().tracked, 0, 5000);
    tn_cycles_collect();
}

TN_DECLARE(Loop);
TN_ENUM(Loop, (End), (Marked, Token), (Again, tn_rc_t(Loop)));

TEST(an_enum_that_is_counted_itself_is_collected) {
    tn_rc_t(Loop) first = tn_rc_new(Loop);
    Loop *inside = tn_get_mut(Loop, &first);
    *inside = tn_make(Loop, Again, tn_rc_from(Loop, tn_make(Loop, Again, first)));
    char printed[200] = "";
    FILE *out = fmemopen(printed, sizeof printed, "w");
    tn_cycles_report(out);
    fclose(out);
    assert_string_equal(printed, "tenure: 1 leaked cycle (2 values): Loop -> Loop\n");
    assert_int_equal(tn_cycles_collect(), 2);
}

TEST(the_report_names_types_and_fields) {
    size_t threshold = tn_cycles_set_threshold(0);
    tn_rc(Ring) alive = ring_new(3);
    tn_release(ring_new(5));
    tn_release(ring_new(1));
    leak_pair(NULL);
    {
        tn_rc(Node) node = node_new(3), hanger_on = node_new(4);
        link_nodes(node, 1, node);
        link_nodes(node, 0, hanger_on);
    }
    char printed[1000] = "";
    FILE *out = fmemopen(printed, sizeof printed, "w");
    assert_int_equal(tn_cycles_report(out), 4);
    fclose(out);
    assert_string_equal(printed,
                        "tenure: 1 leaked cycle (1 value): Node.cell -> Node\n"
                        "tenure: 1 leaked cycle (2 values): Node.direct -> Node.listed -> Node\n"
                        "tenure: 2 leaked cycles (6 values): Ring.next -> Ring\n");
    assert_dropped("");
    tn_drop(tn_rc_t(Ring), &alive);
    assert_int_equal(tn_cycles_collect(), 13);
    assert_dropped("ooo");
    tn_cycles_set_threshold(threshold);
}

static void *leak_a_ring(void *unused) {
    tn_release(ring_new(2));
    return unused;
}

static void *release_ring(void *ring) {
    tn_release((tn_rc_t(Ring))ring);
    return NULL;
}

static void on_a_thread(void *(*action)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, NULL, action, argument);
    pthread_join(thread, NULL);
}

static void drop_on_another_thread(void) {
    on_a_thread(release_ring, tn_rc_new(Ring));
}

TEST(each_thread_collects_its_own) {
    on_a_thread(leak_a_ring, NULL);
    assert_dropped("o");
    assert_aborts(drop_on_another_thread, "use an Arc");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_follow_the_reachability_model),
        cmocka_unit_test(a_drop_sees_whole_neighbours_and_dead_weaks),
        cmocka_unit_test(a_revived_value_stays_whole_and_drops_once),
        cmocka_unit_test(a_drop_may_allocate_and_release),
        cmocka_unit_test(ten_million_values_are_collected_without_recursion),
        cmocka_unit_test(large_graphs_follow_the_reachability_model),
        cmocka_unit_test(values_without_counted_pointers_are_not_tracked),
        cmocka_unit_test(thresholds_bound_the_garbage),
        cmocka_unit_test(the_report_names_types_and_fields),
        cmocka_unit_test(an_enum_that_is_counted_itself_is_collected),
        cmocka_unit_test(each_thread_collects_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
