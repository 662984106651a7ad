/* Enums, maps, deques, sorting, closures, text, and containers in containers. */
#include "support.h"

TN_ENUM(Shape, (Nothing), (Size, double), (Marked, Token), (Many, tn_vec_t(Token)));
TN_OPTION(int);
TN_RESULT(Checked, Token, tn_string);
TN_RESULT(Done, tn_unit, tn_string);

static void reads_another_variant(void) {
    Shape shape = tn_make(Shape, Size, 2.0);
    printf("%c", tn_as(shape, Marked).letter);
}

TEST(an_enum_drops_the_payload_that_it_has) {
    tn_local(Shape) shape = tn_make(Shape, Marked, (Token){'a'});
    assert_true(tn_is(shape, Marked));
    assert_false(tn_is(shape, Size));
    assert_int_equal(shape.tag, Shape_Marked);
    tn_replace(Shape, &shape, tn_make(Shape, Many, (tn_vec_t(Token)){0}));
    assert_dropped("a");
    tn_vec_push(&tn_as(shape, Many), (Token){'b'});
    tn_vec(Token) many = tn_unwrap(shape, Many);
    assert_true(tn_is(shape, Nothing));
    assert_dropped("");
    tn_vec_clear(Token, &many);
    assert_dropped("b");
    assert_aborts(reads_another_variant, "variant is not Marked");
}

static Checked check(char letter) {
    return letter == '!' ? tn_make(Checked, Err, tn_string_format("bad"))
                         : tn_make(Checked, Ok, (Token){letter});
}

static Done check_both(char first, char second) {
    tn_local(Token) a = tn_try(Done, check(first));
    tn_local(Token) b = tn_try(Done, check(second));
    return tn_make(Done, Ok);
}

static tn_option_t(int) doubled(tn_option_t(int) number) {
    return tn_some(int, 2 * tn_try_some(int, number));
}

TEST(try_returns_early_and_drops_what_is_there) {
    tn_local(Done) good = check_both('a', 'b');
    assert_dropped("ba");
    tn_local(Done) bad = check_both('c', '!');
    assert_dropped("c");
    assert_true(tn_is(good, Ok));
    assert_string_equal(tn_string_text(&tn_as(bad, Err)), "bad");
    tn_option_t(int) four = doubled(tn_some(int, 2));
    assert_int_equal(tn_as(four, Some), 4);
    assert_true(tn_is(doubled(tn_none(int)), None));
}

TN_MAP(Numbers, tn_string, tn_box_t(size_t));

TEST(a_map_agrees_with_an_array) {
    enum { KEYS = 3000 };
    static size_t model[KEYS];
    uint64_t seed = 1;
    size_t length = 0;
    tn_local(Numbers) map = {0};
    for (size_t turn = 1; turn < 60000; turn++) {
        size_t key = random_below(&seed, turn < 30000 ? KEYS : 50);
        tn_local(tn_string) text = tn_string_format("%0*zu", (int)(key % 40), key);
        const tn_box_t(size_t) *found = tn_map_get(Numbers, &map, tn_as_str(text));
        assert_int_equal(found ? **found : 0, model[key]);
        length -= model[key] != 0;
        if (random_below(&seed, 5) < 3) {
            assert_int_equal(tn_map_insert(Numbers, &map, tn_move(text), tn_new(size_t, turn)),
                             !model[key]);
            model[key] = turn;
            length++;
        } else {
            tn_box(size_t) out = tn_new(size_t, 0);
            assert_int_equal(tn_map_take(Numbers, &map, tn_as_str(text), &out), model[key] != 0);
            assert_int_equal(*out, model[key]);
            model[key] = 0;
        }
        assert_int_equal(map.length, length);
    }
    tn_map_each(Numbers, entry, &map) {
        assert_int_equal(*entry->value, model[strtoul(tn_string_text(&entry->key), NULL, 10)]);
        length--;
    }
    assert_int_equal(length, 0);
}

typedef struct {
    int x, y;
} Point;
TN_TYPE(Point);

static size_t comparisons;

static uint64_t point_hash(const Point *point, uint64_t seed) {
    return tn_hash_number(point->y, tn_hash_number(point->x, seed));
}

static bool point_equal(const Point *a, const Point *b) {
    comparisons++;
    return a->x == b->x && a->y == b->y;
}

TN_KEY(Point, point_hash, point_equal);
TN_SET(Points, Point);
TN_MAP(Tokens, int, Token);

TEST(patterns_and_another_tables_order_make_no_long_searches) {
    tn_local(Points) points = {0}, copy = {0};
    for (int i = 0; i < 1 << 15; i++)
        assert_true(tn_set_insert(Points, &points, (Point){i << 16, i << 16}));
    tn_map_each(Points, entry, &points)
        tn_set_insert(Points, &copy, entry->key);
    assert_true(comparisons < copy.length);
    assert_true(tn_set_remove(Points, &copy, &(Point){0, 0}));
    assert_false(tn_set_contains(Points, &copy, &(Point){0, 0}));
    assert_true(tn_set_contains(Points, &points, &(Point){0, 0}));
}

TEST(a_map_drops_what_leaves_it_and_does_not_grow_by_churn) {
    tn_local(Tokens) tokens = {0};
    tn_map_entry(Tokens, &tokens, 1)->letter = 'a';
    tn_map_insert(Tokens, &tokens, 1, (Token){'b'});
    assert_dropped("a");
    tn_map_each_mut(Tokens, entry, &tokens)
        entry->value.letter++;
    for (int i = 2; i < 100000; i++) {
        tn_map_entry(Tokens, &tokens, i);
        tn_map_remove(Tokens, &tokens, i < 102 ? -1 : i - 100);
    }
    assert_true((tokens.tn_table_.mask + 1) * TN_GROUP_ <= 256);
    tn_drop(Tokens, &tokens);
    assert_dropped("c");
}

TN_DEQUE(Token);

TEST(a_deque_agrees_with_a_vector) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        tn_deque(Token) deque = {0};
        tn_vec(char) model = {0};
        for (int turn = 0; turn < round; turn++) {
            char letter = (char)('a' + turn % 26);
            size_t choice = random_below(&seed, model.length ? 6 : 4);
            if (choice < 2) {
                tn_deque_push_back(Token, &deque, (Token){letter});
                tn_vec_push(&model, letter);
            } else if (choice < 4) {
                tn_deque_push_front(Token, &deque, (Token){letter});
                tn_vec_insert(&model, 0, letter);
            } else if (choice == 4) {
                assert_int_equal(tn_deque_pop_back(Token, &deque).letter, tn_vec_pop(&model));
            } else {
                assert_int_equal(tn_deque_pop_front(Token, &deque).letter,
                                 tn_vec_remove(&model, 0));
            }
        }
        for (size_t i = 0; i < model.length; i++)
            assert_int_equal(tn_deque_get(Token, &deque, i)->letter, tn_at(model, i));
        assert_true(!tn_deque_get_mut(Token, &deque, model.length));
        tn_vec_push(&model, '\0');
        tn_drop(tn_deque_t(Token), &deque);
        assert_dropped(model.data);
    }
}

static int by_text(const tn_string *a, const tn_string *b) {
    return tn_str_compare(tn_as_str(*a), tn_as_str(*b));
}

TN_NEST(tn_box_t(Token));

TEST(containers_nest_sort_and_split) {
    tn_vec(tn_string) words = {0};
    for (tn_str rest = tn_str_from("d, b,, a, "), word;
         tn_str_split(&rest, tn_str_from(","), &word);)
        tn_vec_push(&words, tn_string_from(tn_str_trim(word)));
    tn_halves_t(tn_string) halves = tn_split_at_mut(tn_string, words, 1);
    tn_sort(tn_string, halves.right, by_text);
    tn_rc(tn_vec_t(tn_string)) shared = tn_rc_from(tn_vec_t(tn_string), tn_move(words));
    tn_local(tn_string) joined = tn_string_format("|");
    tn_each(word, shared->value)
        tn_string_append_format(&joined, "%s%.1s", tn_string_text(word), joined.data);
    assert_string_equal(joined.data, "|d|||a|b|");
    tn_release(tn_rc_new(tn_box_t(Token), tn_new(Token, 'a')));
    assert_dropped("a");
}

TEST(numbers_are_all_the_text_and_fit) {
    long whole = 0;
    double real = 0;
    assert_true(tn_str_parse_long(tn_str_from("-9223372036854775808"), &whole) &&
                whole == INT64_MIN);
    assert_true(tn_str_parse_double((tn_str){"-1.5e2999", 6}, &real) && real == -150);
    const char *wrong[] = {"", "-", " 1", "1 ", "0x1", "1e999", "nan", "1-"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_false(tn_str_parse_long(tn_str_from(wrong[i]), &whole) ||
                     tn_str_parse_double(tn_str_from(wrong[i]), &real));
    assert_false(tn_str_parse_long(tn_str_from("9223372036854775808"), &whole));
    assert_true(tn_str_ends_with(tn_str_from("ab"), tn_str_from("b")));
    assert_false(tn_str_starts_with(tn_str_from("a"), tn_str_from("ab")));
}

TEST(lines_lose_their_ends) {
    char text[] = "a\r\n\nb\0c\nd";
    FILE *file = fmemopen(text, sizeof text - 1, "r");
    tn_local(tn_string) line = {0}, lengths = {0};
    while (tn_read_line(file, &line))
        tn_string_push(&lengths, (char)('0' + line.length));
    fclose(file);
    assert_string_equal(lengths.data, "1031");
}

TN_CLOSURE(Step, int, int);

static int advance(Token *token, int by) {
    return token->letter = (char)(token->letter + by);
}
TN_CAPTURE(Step, Token, advance, int);

static int call_back(int (*function)(void *, int), void *context) {
    return function(context, 1);
}

TEST(a_closure_owns_what_it_captured) {
    tn_box_dyn(Step) step = tn_closure(Step, Token, 'a');
    assert_int_equal(tn_invoke(step, 2), 'c');
    assert_int_equal(call_back(tn_callback(step)), 'd');
    tn_drop(tn_box_dyn_t(Step), &step);
    assert_dropped("d");
}

TN_DECLARE(Link);
TN_VEC(Link);
struct Link {
    tn_string name;
    tn_box_t(Link) leaf, next;
    tn_rc_t(Link) counted;
    tn_vec_t(Link) listed;
};
TN_TYPE(Link, NULL, TN_FIELD(tn_string, name), TN_FIELD(tn_box_t(Link), next),
        TN_FIELD(tn_box_t(Link), leaf), TN_FIELD(tn_rc_t(Link), counted),
        TN_FIELD(tn_vec_t(Link), listed));

TEST(deep_and_wide_drops_reach_the_far_end) {
    tn_rc(Link) last = tn_rc_new(Link);
    tn_local(Link) chain = {.counted = tn_clone(last)};
    for (int i = 0; i < 200000; i++) {
        Link link = {.leaf = tn_new(Link)};
        for (int wide = 0; i % 50000 < 100 && wide < 300; wide++)
            tn_vec_push(&link.listed, (Link){.leaf = tn_new(Link)});
        if (i % 3 == 0)
            link.next = tn_box_from(Link, tn_move(chain));
        else if (i % 3 == 1)
            link.counted = tn_rc_from(Link, tn_move(chain));
        else
            tn_vec_push(&link.listed, tn_move(chain));
        chain = link;
    }
    tn_drop(Link, &chain);
    assert_int_equal(tn_strong_count(last), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_enum_drops_the_payload_that_it_has),
        cmocka_unit_test(try_returns_early_and_drops_what_is_there),
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(patterns_and_another_tables_order_make_no_long_searches),
        cmocka_unit_test(a_map_drops_what_leaves_it_and_does_not_grow_by_churn),
        cmocka_unit_test(a_deque_agrees_with_a_vector),
        cmocka_unit_test(containers_nest_sort_and_split),
        cmocka_unit_test(numbers_are_all_the_text_and_fit),
        cmocka_unit_test(lines_lose_their_ends),
        cmocka_unit_test(a_closure_owns_what_it_captured),
        cmocka_unit_test(deep_and_wide_drops_reach_the_far_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
