/* Slices, vectors, strings and trait objects. */
#include "support.h"

static int sum(tn_slice_t(int) numbers) {
    int total = 0;
    tn_each(number, numbers)
        total += *number;
    return total;
}

TEST(slices_borrow_arrays_and_vectors) {
    int array[] = {1, 2, 4, 8};
    tn_slice_t(int) all = tn_slice_of_array(int, array);
    assert_int_equal(sum(all), 15);
    assert_int_equal(sum(tn_subslice(all, 1, 3)), 6);
    assert_int_equal(sum(tn_subslice(all, 4, 4)), 0);
    assert_ptr_equal(tn_get(all, 3), &array[3]);
    assert_null(tn_get(all, 4));

    tn_vec(int) numbers = {0};
    assert_int_equal(sum(tn_subslice(tn_slice(int, numbers), 0, 0)), 0);
    tn_vec_push(&numbers, 5);
    tn_at(tn_slice_mut(int, numbers), 0)++;
    assert_int_equal(sum(tn_slice(int, numbers)), 6);
}

static void index_past_the_end(void) {
    putchar(tn_at(tn_str_from("abc"), 3));
}

static void negative_index(void) {
    putchar(tn_at(tn_str_from("abc"), -1));
}

static void backward_range(void) {
    tn_subslice(tn_str_from("abc"), 2, 1);
}

static void pop_from_nothing(void) {
    tn_vec(int) empty = {0};
    (void)tn_vec_pop(&empty);
}

static void insert_past_the_end(void) {
    tn_vec(int) empty = {0};
    tn_vec_insert(&empty, 1, 5);
}

TEST(bad_indices_abort) {
    assert_aborts(index_past_the_end, "index 3 is out of bounds: the length is 3");
    assert_aborts(negative_index, "index -1 is out of bounds");
    assert_aborts(backward_range, "the range 2 to 1 is out of bounds");
    assert_aborts(pop_from_nothing, "test_wide.c:");
    assert_aborts(insert_past_the_end, "index 1 is out of bounds");
}

typedef struct {
    size_t id;
} Item;

static size_t live_items, live_sum;

static void item_drop(Item *item) {
    live_items--;
    live_sum -= item->id;
}

TN_TYPE(Item, item_drop);
TN_VEC(Item);

static Item item_new(size_t id) {
    live_items++;
    live_sum += id;
    return (Item){id};
}

TEST(a_vector_follows_its_model) {
    enum { STEPS = 20000 };
    static size_t model[STEPS];
    size_t length = 0;
    uint64_t seed = 2;
    tn_vec(Item) items = {0};
    for (size_t id = 0; id < STEPS; id++) {
        size_t at = random_below(&seed, length + 1), choice = random_below(&seed, 200);
        if (choice == 0) {
            tn_vec_truncate(Item, &items, length = at);
        } else if (choice < 60 || at == length) {
            assert_true(tn_vec_try_push(&items, item_new(model[length++] = id)));
        } else if (choice < 130) {
            memmove(&model[at + 1], &model[at], (length++ - at) * sizeof *model);
            tn_vec_insert(&items, at, item_new(model[at] = id));
        } else {
            Item out = choice < 150   ? tn_vec_pop(&items)
                       : choice < 175 ? tn_vec_remove(&items, at)
                                      : tn_vec_swap_remove(&items, at);
            at = choice < 150 ? length - 1 : at;
            assert_int_equal(out.id, model[at]);
            item_drop(&out);
            if (choice < 175)
                memmove(&model[at], &model[at + 1], (--length - at) * sizeof *model);
            else
                model[at] = model[--length];
        }
        assert_true(items.length == length && live_items == length);
        assert_true(!length || memcmp(items.data, model, length * sizeof *model) == 0);
    }
    tn_drop(tn_vec_t(Item), &items);
    assert_true(live_items == 0 && live_sum == 0);
}

TEST(a_vector_may_push_its_own_element) {
    tn_vec(long) numbers = {0};
    tn_vec_push(&numbers, 9);
    for (int i = 0; i < 1000; i++)
        tn_vec_push(&numbers, tn_at(numbers, i));
    assert_int_equal(tn_at(numbers, 1000), 9);
    assert_false(tn_vec_try_reserve(&numbers, SIZE_MAX - 5));
    assert_false(tn_vec_try_reserve(&numbers, SIZE_MAX / 8));
    assert_int_equal(numbers.length, 1001);
}

TEST(a_boxed_slice_owns_its_elements) {
    {
        tn_vec(Token) tokens = {0};
        tn_vec_push(&tokens, (Token){'a'});
        tn_vec_push(&tokens, (Token){'b'});
        tn_box_slice(Token) boxed = tn_vec_into_box(Token, tn_move(tokens));
        assert_int_equal(tn_at(boxed, 1).letter, 'b');
    }
    assert_dropped("ab");
    tn_box_slice(int) zeroes = tn_box_slice_new(int, 1000);
    assert_true(zeroes.length == 1000 && sum(tn_slice(int, zeroes)) == 0);
    assert_int_equal(tn_box_slice_try_new(int, SIZE_MAX / 2).length, 0);
}

TEST(strings_grow_and_stay_terminated) {
    tn_local(tn_string) text = {0};
    assert_string_equal(tn_string_text(&text), "");
    tn_string_append(&text, tn_str_from("ab"));
    for (int i = 0; i < 12; i++)
        tn_string_append(&text, tn_as_str(text));
    assert_int_equal(strspn(tn_string_text(&text), "ab"), 8192);
    tn_string_truncate(&text, 3);
    tn_local(tn_box_str) boxed = tn_box_str_from(tn_as_str(text));
    tn_local(tn_string) line = tn_string_format(TN_STR_FORMAT "%d", TN_STR_ARGUMENTS(boxed), 7);
    tn_string_append(&line, tn_str_from("!"));
    assert_string_equal(tn_string_text(&line), "aba7!");
}

TEST(strings_compare_and_search_by_bytes) {
    tn_str with_nul = {"a\0b", 3}, empty = {0};
    assert_true(tn_str_compare(tn_str_from("a"), with_nul) < 0);
    assert_true(tn_str_compare(tn_str_from("b"), with_nul) > 0);
    assert_true(tn_str_equal(empty, tn_str_from("")));
    assert_int_equal(tn_str_find(with_nul, tn_str_from("b")), 2);
    assert_int_equal(tn_str_find(empty, with_nul), TN_NOT_FOUND);
}

#define Letter_methods                                                                             \
    TN_METHOD(char, get), TN_METHOD_MUT(void, shift, int, const char *), TN_METHOD(int, weight)
TN_TRAIT(Letter);
TN_VEC(tn_box_dyn_t(Letter));

static char token_get(const Token *token) {
    return token->letter;
}

static void token_shift(Token *token, int by, const char *digit) {
    token->letter += by + *digit - '0';
}

static int token_weight(const Token *token) {
    return sizeof *token;
}

static char int_get(const int *number) {
    return '0' + *number;
}

static void int_shift(int *number, int by, const char *digit) {
    *number -= by + *digit - '0';
}

static int int_weight(const int *number) {
    return sizeof *number;
}

TN_IMPL(Letter, Token, token);
TN_IMPL(Letter, int, int);

TEST(trait_objects_dispatch_and_drop) {
    {
        tn_vec(tn_box_dyn_t(Letter)) all = {0};
        tn_vec_push(&all, tn_into_dyn(Letter, Token, tn_new(Token, 'a')));
        tn_vec_push(&all, tn_into_dyn(Letter, int, tn_new(int, 9)));
        tn_each(each, all)
            tn_call(tn_as_dyn_mut(Letter, *each), shift, 1, "2");
        assert_int_equal(tn_call(tn_as_dyn(Letter, tn_at(all, 0)), get), 'd');
        assert_int_equal(tn_call(tn_at(all, 1), get), '6');
        assert_string_equal(tn_dyn_type(tn_at(all, 0))->name, "Token");
    }
    assert_dropped("d");
    int number = 4;
    tn_call(tn_dyn_mut(Letter, int, &number), shift, 0, "1");
    assert_int_equal(tn_call(tn_dyn(Letter, int, &number), weight), sizeof(int));
    assert_int_equal(number, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_borrow_arrays_and_vectors),
        cmocka_unit_test(bad_indices_abort),
        cmocka_unit_test(a_vector_follows_its_model),
        cmocka_unit_test(a_vector_may_push_its_own_element),
        cmocka_unit_test(a_boxed_slice_owns_its_elements),
        cmocka_unit_test(strings_grow_and_stay_terminated),
        cmocka_unit_test(strings_compare_and_search_by_bytes),
        cmocka_unit_test(trait_objects_dispatch_and_drop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
