/* Arenas. */
#include "support.h"

TEST(values_drop_newest_first) {
    {
        tn_local(tn_arena) arena = {0};
        tn_arena_new(&arena, Token, 'a');
        tn_arena_mark mark = tn_arena_here(&arena);
        tn_arena_new(&arena, Token, 'b');
        tn_arena_array(&arena, char, 1 << 20);
        tn_arena_new(&arena, Token, 'c');
        tn_arena_rewind(&arena, mark);
        assert_dropped("cb");
        tn_arena_new(&arena, Token, 'd');
    }
    assert_dropped("da");
}

TEST(reset_reuses_the_memory) {
    tn_local(tn_arena) arena = {0};
    tn_arena_reset(&arena);
    void *last[2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 100000; i++)
            last[round] = tn_arena_new(&arena, long, i);
        tn_arena_reset(&arena);
    }
    assert_ptr_equal(last[0], last[1]);
    assert_non_null(tn_arena_alloc(&arena, 0, 1));
    assert_string_equal(tn_arena_text(&arena, "abcdef", 3), "abc");
    assert_null(tn_arena_try_alloc(&arena, SIZE_MAX - 100, 8));
}

static void rewind_forwards(void) {
    tn_arena arena = {0};
    tn_arena_new(&arena, int, 1);
    tn_arena_mark mark = tn_arena_here(&arena);
    tn_arena_reset(&arena);
    tn_arena_rewind(&arena, mark);
}

TEST(a_stale_mark_aborts) {
    assert_aborts(rewind_forwards, "rewound past this mark");
}

typedef struct {
    size_t number, count;
    uint8_t bytes[];
} Piece;

static size_t piece_count;

static void piece_drop(Piece *piece) {
    assert_int_equal(piece->number, --piece_count);
    for (size_t i = 0; i < piece->count; i++)
        assert_true(piece->bytes[i] == (uint8_t)piece->number);
}

TN_TYPE(Piece, piece_drop, TN_TAIL(uint8_t, bytes, count));

TEST(an_arena_follows_its_model) {
    enum { STEPS = 20000 };
    static tn_arena_mark before[STEPS];
    uint64_t seed = 3;
    tn_local(tn_arena) arena = {0};
    for (int step = 0; step < STEPS; step++) {
        if (piece_count && random_below(&seed, 100) == 0) {
            size_t kept = random_below(&seed, piece_count);
            tn_arena_rewind(&arena, before[kept]);
            assert_int_equal(piece_count, kept);
        }
        size_t align = (size_t)1 << random_below(&seed, 10);
        char *plain = tn_arena_alloc(&arena, align + 1, align);
        assert_int_equal((uintptr_t)memset(plain, 0xee, align + 1) % align, 0);
        before[piece_count] = tn_arena_here(&arena);
        size_t size = random_below(&seed, step % 500 ? 200 : 400000);
        Piece *piece = tn_arena_new_tail(&arena, Piece, size, .number = piece_count++);
        memset(piece->bytes, (int)piece->number, size);
    }
    tn_arena_free(&arena);
    assert_int_equal(piece_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_drop_newest_first),
        cmocka_unit_test(reset_reuses_the_memory),
        cmocka_unit_test(a_stale_mark_aborts),
        cmocka_unit_test(an_arena_follows_its_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
