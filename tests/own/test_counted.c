/* Rc, Arc, Weak and cells, on one thread. */
#include "support.h"

static Token next_token(const Token *token) {
    return (Token){token->letter + 1};
}

/* One value, a few slots of strong and weak pointers, and bursts long enough to bias an Arc. */
#define FOLLOW_THE_MODEL(strong_t, weak_t, make)                                                   \
    strong_t strong[4] = {0};                                                                      \
    weak_t weak[4] = {0};                                                                          \
    uint64_t seed = 4;                                                                             \
    size_t strongs = 0, weaks = 0;                                                                 \
    for (int step = 0; step < 100000; step++) {                                                    \
        size_t a = random_below(&seed, 4), b = random_below(&seed, 4), before = strongs;           \
        Token out = {0};                                                                           \
        if (!strongs && !weaks)                                                                    \
            strong[a] = make(Token, 'v'), before = strongs = 1;                                    \
        switch (random_below(&seed, 10)) {                                                         \
        case 0:                                                                                    \
            if (!strong[a])                                                                        \
                strongs += (strong[a] = tn_clone(strong[b])) != NULL;                              \
            break;                                                                                 \
        case 1:                                                                                    \
            if (!weak[a])                                                                          \
                weaks += (weak[a] = step % 2 ? tn_downgrade(strong[b]) : tn_clone(weak[b])) != 0;  \
            break;                                                                                 \
        case 2:                                                                                    \
            if (!strong[a])                                                                        \
                strongs += (strong[a] = tn_upgrade(weak[b])) != NULL;                              \
            assert_true(strong[a] || !weak[b] || !before);                                         \
            assert_true(before || !strongs);                                                       \
            break;                                                                                 \
        case 3:                                                                                    \
            strongs -= strong[a] != NULL;                                                          \
            tn_drop(strong_t, &strong[a]);                                                         \
            break;                                                                                 \
        case 4:                                                                                    \
            weaks -= weak[a] != NULL;                                                              \
            tn_release(tn_move(weak[a]));                                                          \
            break;                                                                                 \
        case 5:                                                                                    \
            assert_int_equal(!!tn_get_mut(Token, &strong[a]), strong[a] && strongs + weaks == 1);  \
            break;                                                                                 \
        case 6:                                                                                    \
            strongs -= strong[a] && strongs == 1;                                                  \
            assert_int_equal(tn_try_unwrap(Token, &strong[a], &out), strongs < before);            \
            assert_dropped("");                                                                    \
            tn_drop(Token, &out);                                                                  \
            break;                                                                                 \
        case 7:                                                                                    \
            for (int i = 0; step % 16 == 0 && i < TN_ARC_CLONES_TO_EARN_BIAS_; i++)                \
                tn_release(tn_clone(strong[a]));                                                   \
            break;                                                                                 \
        default:                                                                                   \
            assert_int_equal(tn_strong_count(strong[a]), strong[a] ? strongs : 0);                 \
        }                                                                                          \
        assert_dropped(before && !strongs ? "v" : "");                                             \
    }                                                                                              \
    for (int i = 0; i < 4; i++)                                                                    \
        tn_release(strong[i]), tn_release(weak[i]);                                                \
    assert_dropped(strongs ? "v" : "")

TEST(rc_follows_its_model) {
    FOLLOW_THE_MODEL(tn_rc_t(Token), tn_weak_t(Token), tn_rc_new);
}

TEST(arc_follows_its_model) {
    FOLLOW_THE_MODEL(tn_arc_t(Token), tn_arc_weak_t(Token), tn_arc_new);
}

TEST(writing_copies_only_what_is_shared) {
    {
        tn_rc(Token) a = tn_rc_new(Token, 'a');
        tn_rc(Token) b = tn_clone(a);
        Token *copy = tn_make_mut(Token, &b, next_token);
        assert_true(a->value.letter == 'a' && copy->letter == 'b' && copy == &b->value);
        assert_ptr_equal(tn_make_mut(Token, &b, next_token), copy);

        tn_arc(Token) c = tn_arc_new(Token, 'x');
        tn_arc_weak(Token) weak = tn_downgrade(c);
        assert_int_equal(tn_make_mut(Token, &c, next_token)->letter, 'y');
        assert_null(tn_upgrade(weak));
    }
    assert_dropped("xyba");
}

static void overflow_rc(void) {
    tn_rc(int) number = tn_rc_new(int, 1);
    tn_rc_header_of_(number)->strong = INT32_MAX;
    (void)tn_clone(number);
}

static void overflow_weak(void) {
    tn_rc(int) number = tn_rc_new(int, 1);
    tn_rc_header_of_(number)->weak = 1 << 29;
    (void)tn_downgrade(number);
}

/* The owner's count is nearly full, so it spills into the shared one, which is too. */
static void overflow_arc(void) {
    tn_arc(int) number = tn_arc_new(int, 1);
    for (int i = 0; i < TN_ARC_CLONES_TO_EARN_BIAS_ + 1000; i++)
        (void)tn_clone(number);
    tn_arc_header_of_(number)->local = INT32_MAX - 21;
    tn_arc_header_of_(number)->shared += INT32_MAX - TN_ARC_CLONES_TO_EARN_BIAS_ - 2000;
    for (int i = 0; i < 4000; i++)
        (void)tn_clone(number);
}

TEST(counts_cannot_overflow) {
    assert_aborts(overflow_rc, "too many pointers");
    assert_aborts(overflow_weak, "too many pointers");
    assert_aborts(overflow_arc, "too many pointers");
}

typedef struct {
    _Alignas(64) int number;
} Wide;
TN_TYPE(Wide);
TN_CELL(Wide);
TN_CELL(Token);

TEST(a_cell_allows_readers_or_one_writer) {
    tn_rc(tn_cell_t(Wide)) shared = tn_rc_new(tn_cell_t(Wide), .value = {1});
    {
        tn_reading(Wide) first = tn_cell_read(&shared->value);
        tn_reading(Wide) second = tn_cell_try_read(&shared->value);
        tn_writing(Wide) refused = tn_cell_try_write(&shared->value);
        assert_true(first == second && !refused);
    }
    {
        tn_writing(Wide) writer = tn_cell_write(&shared->value);
        writer->number++;
        assert_true(!tn_cell_try_read(&shared->value) && !tn_cell_try_write(&shared->value));
    }
    tn_reading(Wide) reader = tn_cell_read(&shared->value);
    assert_int_equal(reader->number, 2);
}

TEST(replacing_in_a_cell_drops_the_old_value) {
    {
        tn_rc(tn_cell_t(Token)) shared = tn_rc_new(tn_cell_t(Token), .value = {'a'});
        tn_cell_replace(Token, &shared->value, (Token){'b'});
        assert_dropped("a");
    }
    assert_dropped("b");
}

static void write_while_reading(void) {
    tn_cell_t(Token) cell = {.value = {'a'}};
    tn_reading(Token) reader = tn_cell_read(&cell);
    tn_cell_replace(Token, &cell, (Token){'b'});
}

TEST(a_conflicting_borrow_aborts) {
    assert_aborts(write_while_reading, "already borrowed for reading");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rc_follows_its_model),
        cmocka_unit_test(arc_follows_its_model),
        cmocka_unit_test(writing_copies_only_what_is_shared),
        cmocka_unit_test(counts_cannot_overflow),
        cmocka_unit_test(a_cell_allows_readers_or_one_writer),
        cmocka_unit_test(replacing_in_a_cell_drops_the_old_value),
        cmocka_unit_test(a_conflicting_borrow_aborts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
