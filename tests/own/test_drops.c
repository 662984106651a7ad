/* Deep drops, and the memory that they ask for. The linker sends tn_try_realloc here. */
#include "support.h"

static size_t requests, allowed = SIZE_MAX;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_tn_try_realloc(void *block, size_t size, size_t align);
void *__wrap_tn_try_realloc(void *block, size_t size, size_t align);

void *__wrap_tn_try_realloc(void *block, size_t size, size_t align) {
    return requests++ < allowed ? __real_tn_try_realloc(block, size, align) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier)

TN_DECLARE(Value);
TN_VEC(Value);
TN_MAP(Members, tn_string, tn_box_t(Value));
TN_DEQUE(tn_box_t(Value));
TN_ENUM(Value, (Nothing), (Count, tn_rc_t(int)), (Boxed, tn_box_t(Value)), (List, tn_vec_t(Value)),
        (Object, Members), (Queue, tn_deque_t(tn_box_t(Value))));

static Value wrap(Value inner, size_t how) {
    tn_vec_t(Value) list = {0};
    Members members = {0};
    tn_deque_t(tn_box_t(Value)) queue = {0};
    switch (how % 4) {
    case 0:
        return tn_make(Value, Boxed, tn_box_from(Value, inner));
    case 1:
        tn_vec_push(&list, inner);
        return tn_make(Value, List, list);
    case 2:
        tn_map_insert(Members, &members, tn_string_format("key"), tn_box_from(Value, inner));
        return tn_make(Value, Object, members);
    default:
        tn_deque_push_front(tn_box_t(Value), &queue, tn_box_from(Value, inner));
        return tn_make(Value, Queue, queue);
    }
}

static Value chain_to(tn_rc_t(int) end, size_t length) {
    Value value = tn_make(Value, Count, tn_clone(end));
    for (size_t i = 0; i < length; i++)
        value = wrap(value, i);
    return value;
}

static void assert_drop_asks_for_nothing(Value value, tn_rc_t(int) end) {
    requests = 0;
    tn_drop(Value, &value);
    assert_int_equal(requests, 0);
    assert_int_equal(tn_strong_count(end), 1);
}

TEST(enums_maps_and_deques_drop_without_memory) {
    tn_rc(int) end = tn_rc_new(int, 1);
    assert_drop_asks_for_nothing(chain_to(end, 200000), end);
}

TEST(many_long_branches_drop_without_memory) {
    tn_rc(int) end = tn_rc_new(int, 1);
    Value value = {0};
    for (int level = 0; level < 3; level++) {
        tn_vec_t(Value) branches = {0};
        for (int i = 0; i < 300; i++)
            tn_vec_push(&branches, chain_to(end, 120));
        tn_vec_push(&branches, value);
        value = tn_make(Value, List, branches);
        for (int i = 0; i < 120; i++)
            value = wrap(value, 0);
    }
    assert_drop_asks_for_nothing(value, end);
}

TN_DECLARE(Step);
TN_VEC(Step);
struct Step {
    size_t number;
    const Step *before;
    tn_box_t(Step) boxed;
    tn_vec_t(Step) listed;
    tn_box_t(Step) last;
};

static size_t steps_dropped;

static void step_drop(Step *step) {
    assert_int_equal(step->number, ++steps_dropped);
    assert_true(!step->before || step->before->number < step->number);
}
TN_TYPE(Step, step_drop, TN_FIELD(tn_box_t(Step), boxed), TN_FIELD(tn_vec_t(Step), listed),
        TN_FIELD(tn_box_t(Step), last));

TEST(drop_functions_keep_their_order_when_memory_runs_out) {
    enum { DEPTH = 3000 };
    for (size_t granted = 0; granted < 8; granted++) {
        Step *first = tn_new(Step, .number = 1), *at = first;
        for (size_t depth = 1; depth < DEPTH; depth++) {
            Step next = {.number = depth + 1, .before = at};
            at->last = tn_new(Step, .number = 2 * DEPTH - depth, .before = at);
            if (depth % 3) {
                at = at->boxed = tn_box_from(Step, next);
            } else {
                tn_vec_push(&at->listed, next);
                at = at->listed.data;
            }
        }
        requests = steps_dropped = 0;
        allowed = granted;
        tn_delete(Step, first);
        allowed = SIZE_MAX;
        assert_true(steps_dropped == 2 * DEPTH - 1 && requests > granted && !tn_drop_depth_);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enums_maps_and_deques_drop_without_memory),
        cmocka_unit_test(many_long_branches_drop_without_memory),
        cmocka_unit_test(drop_functions_keep_their_order_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
