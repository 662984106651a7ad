/* Seeded graph mutation against a model of reachability, under each way that a heap can run. */
#include "collected.h"

/* Small, medium and large objects, with and without a drop, through one pointer type. */
TN_DECLARE(Node);
struct Node {
    size_t id;
    tn_gc_t(Node) const first;
    size_t count;
    tn_gc_t(Node) const more[];
};
TN_TYPE(Node, NULL, TN_FIELD(tn_gc_t(Node), first), TN_TAIL(tn_gc_t(Node), more, count));

enum { NODES = 40000, ROOTS = 64, LINKS = 3 };
static unsigned char times_dropped[NODES];

typedef Node Mortal;
static void mortal_drop(Mortal *node) {
    assert_int_equal(++times_dropped[node->id], 1);
    assert_true(!node->first || node->first->id < NODES);
}
TN_TYPE(Mortal, mortal_drop, TN_FIELD(tn_gc_t(Node), first), TN_TAIL(tn_gc_t(Node), more, count));

typedef struct {
    size_t count;
    char bytes[];
} Litter;
TN_TYPE(Litter, NULL, TN_TAIL(char, bytes, count));

typedef struct {
    tn_gc_heap *heap;
    uint64_t seed;
    size_t next_id;
    size_t
        litter; /* bytes that die at once, for each node; many are born old, and so drive marking */
    size_t burst; /* how often a store is now and then repeated, with no allocation between */
    tn_handle_t(Node) roots[ROOTS], weak[NODES];
    size_t root_ids[ROOTS], links[NODES][LINKS]; /* 0 is no node */
    bool reached[NODES];
} Model;

static bool is_mortal(size_t id) {
    return id % 7 == 0;
}

static Node *const *link_of(Node *node, size_t which) {
    return which == 0 ? &node->first : which == 1 ? &node->more[0] : &node->more[node->count - 1];
}

static void set_root(Model *model, size_t root, Node *node) {
    tn_replace(tn_handle_t(Node), &model->roots[root],
               root % 16 ? tn_gc_root(model->heap, Node, node)
                         : tn_gc_pin(model->heap, Node, node));
    model->root_ids[root] = node ? node->id : 0;
}

static Node *add_node(Model *model, Node *first) {
    size_t id = model->next_id++;
    size_t count = 2 + random_below(&model->seed, id % 97 ? id % 11 ? 4 : 200 : 6000);
    tn_gc_new_tail(model->heap, Litter, model->litter);
    Node *node = is_mortal(id)
                     ? tn_gc_new_tail(model->heap, Mortal, count, .id = id, .first = first)
                     : tn_gc_new_tail(model->heap, Node, count, .id = id, .first = first);
    model->links[id][0] = first ? first->id : 0;
    model->weak[id] = tn_gc_weak(model->heap, Node, node);
    return node;
}

static Node *wander(Model *model, Node *node) {
    for (size_t steps = random_below(&model->seed, 12); node && steps; steps--) {
        Node *next = *link_of(node, random_below(&model->seed, LINKS));
        node = next ? next : node;
    }
    return node;
}

APART void mutate(Model *model) {
    size_t a = random_below(&model->seed, ROOTS), b = random_below(&model->seed, ROOTS);
    size_t which = random_below(&model->seed, LINKS), choice = random_below(&model->seed, 20);
    Node *from = wander(model, tn_gc_get(model->roots[a]));
    Node *to = wander(model, tn_gc_get(model->roots[b]));
    if (choice == 0) {
        /* Perhaps dead in the model, but if the collector has not noticed, all it reaches is sound.
         */
        to = tn_gc_get(
            model->weak[model->next_id - 1 - random_below(&model->seed, model->next_id) % 500]);
    }
    if (choice < 2) {
        set_root(model, a, to);
    } else if (choice < 4 || !from) {
        set_root(model, a, add_node(model, from));
    } else {
        if (choice < 14)
            to = add_node(model, choice % 2 ? *link_of(from, which) : to);
        size_t times = model->next_id % 40 ? 1 : 1 + model->burst;
        for (size_t time = 0; time < times; time++)
            tn_gc_set(model->heap, *link_of(from, which), to);
        model->links[from->id][which] = to ? to->id : 0;
    }
}

/* Walks the heap and the model together. */
APART void compare(Model *model) {
    memset(model->reached, 0, sizeof model->reached);
    tn_vec(size_t) waiting = {0};
    for (int root = 0; root < ROOTS; root++) {
        Node *node = tn_gc_get(model->roots[root]);
        assert_int_equal(node ? node->id : 0, model->root_ids[root]);
        tn_vec_push(&waiting, (size_t)node);
    }
    while (waiting.length) {
        Node *node = (Node *)tn_vec_pop(&waiting);
        if (!node || model->reached[node->id])
            continue;
        model->reached[node->id] = true;
        assert_int_equal(times_dropped[node->id], 0);
        assert_ptr_equal(tn_gc_get(model->weak[node->id]), node);
        for (size_t which = 0; which < LINKS; which++) {
            Node *next = *link_of(node, which);
            assert_int_equal(next ? next->id : 0, model->links[node->id][which]);
            tn_vec_push(&waiting, (size_t)next);
        }
    }
}

APART void assert_the_dead_are_gone(Model *model) {
    for (size_t id = 1; id < model->next_id; id++)
        if (!model->reached[id] &&
            (tn_gc_get(model->weak[id]) || times_dropped[id] != is_mortal(id)))
            fail_msg("node %zu is dead but was kept", id);
}

static tn_gc_statistics follow_with_bursts(tn_gc_options options, size_t nodes, size_t litter,
                                           size_t burst) {
    Model *model = calloc(1, sizeof *model);
    *model = (Model){.heap = tn_gc_open(options),
                     .seed = nodes + litter,
                     .next_id = 1,
                     .litter = litter,
                     .burst = burst};
    memset(times_dropped, 0, sizeof times_dropped);
    int exact_checks = 0;
    for (size_t round = 1; round <= 40; round++) {
        while (model->next_id < nodes * round / 40)
            mutate(model);
        tn_gc_verify(model->heap);
        compare(model);
        if (round % 10)
            continue;
        if (round % 20)
            collect(model->heap);
        else
            compact(model->heap);
        if (tn_gc_stats(model->heap).pinned == 0) {
            assert_the_dead_are_gone(model);
            exact_checks++;
        }
    }
    compare(model);
    assert_in_range(exact_checks, 2, 4);
    tn_gc_statistics statistics = tn_gc_stats(model->heap);
    tn_gc_close(model->heap);
    for (size_t id = 1; id < model->next_id; id++) {
        assert_int_equal(times_dropped[id], is_mortal(id));
        assert_null(tn_gc_get(model->weak[id]));
        tn_drop(tn_handle_t(Node), &model->weak[id]);
    }
    for (int root = 0; root < ROOTS; root++)
        tn_drop(tn_handle_t(Node), &model->roots[root]);
    free(model);
    return statistics;
}

static tn_gc_statistics follow_the_model(tn_gc_options options, size_t nodes, size_t litter) {
    return follow_with_bursts(options, nodes, litter, 0);
}

TEST(with_the_defaults) {
    assert_true(follow_the_model((tn_gc_options){0}, NODES, 1200).scavenges > 8);
}

TEST(when_most_objects_survive) {
    follow_the_model((tn_gc_options){0}, NODES, 0);
}

TEST(with_a_tiny_young_space) {
    assert_true(follow_the_model((tn_gc_options){.young_size = 1}, NODES, 400).scavenges > 500);
}

TEST(close_to_the_limit) {
    assert_true(follow_the_model((tn_gc_options){.limit = 15 * MIB}, NODES, 400).markings > 4);
}

TEST(with_marking_in_many_steps) {
    tn_gc_options options = {.young_size = 256 * KIB};
    assert_true(follow_the_model(options, NODES, 17 * KIB).markings > 50);
}

TEST(with_pauses_in_stores) {
    tn_gc_options options = {.young_size = 256 * KIB};
    tn_gc_statistics statistics = follow_with_bursts(options, NODES, 17 * KIB, 30000);
    assert_true(statistics.pauses > follow_the_model(options, NODES, 17 * KIB).pauses + 50);
}

TEST(under_stress) {
    assert_true(follow_the_model((tn_gc_options){.stress = true}, 1200, 0).compactions > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_the_defaults),
        cmocka_unit_test(when_most_objects_survive),
        cmocka_unit_test(with_a_tiny_young_space),
        cmocka_unit_test(close_to_the_limit),
        cmocka_unit_test(with_marking_in_many_steps),
        cmocka_unit_test(with_pauses_in_stores),
        cmocka_unit_test(under_stress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
