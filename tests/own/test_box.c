/* Scope drop, moves and Box. */
#include "support.h"

typedef struct {
    char letter;
    Token first;
    tn_box_t(Token) boxed;
    Token more[2];
} Holder;

static void holder_drop(Holder *holder) {
    token_drop(&(Token){holder->letter});
}

TN_TYPE(Holder, holder_drop, TN_FIELD(Token, first), TN_FIELD(tn_box_t(Token), boxed),
        TN_FIELD(Token, more));

TEST(locals_drop_in_reverse_order) {
    {
        tn_local(Token) a = {'a'};
        tn_box(Token) b = tn_new(Token, 'b');
        tn_local(Token) c = {'c'};
    }
    assert_dropped("cba");
}

TEST(a_struct_drops_itself_then_its_fields) {
    {
        tn_local(Holder) holder = {'h', {'a'}, tn_new(Token, 'b'), {{'c'}, {'d'}}};
    }
    assert_dropped("habcd");
    tn_delete(Holder, tn_new(Holder, .letter = 'h', .more[1] = {'d'}));
    assert_dropped("hd");
}

static Token *tn_own token_unless(bool fails) {
    tn_box(Token) token = tn_new(Token, 't');
    if (fails)
        return NULL;
    return tn_move(token);
}

TEST(what_is_moved_is_dropped_once) {
    assert_null(token_unless(true));
    assert_dropped("t");
    {
        tn_box(Token) kept = token_unless(false);
        tn_local(Token) a = {'a'};
        tn_local(Token) b = tn_move(a);
        assert_dropped("");
    }
    assert_dropped("at");
}

TEST(take_replace_swap_and_early_drop) {
    {
        tn_local(Token) a = {'a'}, b = {'b'};
        tn_swap(&a, &b);
        tn_replace(Token, &a, (Token){'c'});
        assert_dropped("b");
        tn_local(Token) taken = tn_take(&b);
        tn_drop(Token, &a);
        assert_dropped("c");
    }
    assert_dropped("a");
}

TEST(unboxing_does_not_drop) {
    Token token = tn_unbox(Token, tn_new(Token, 'u'));
    assert_int_equal(token.letter, 'u');
    assert_dropped("");
}

static int closed;
static int count_close(int handle) {
    return closed += handle;
}
TN_RESOURCE(Handle, int, count_close);

TEST(a_resource_is_released_once) {
    {
        tn_local(Handle) first = 7;
        tn_local(Handle) second = tn_move(first);
    }
    assert_int_equal(closed, 7);
}

TEST(arguments_are_evaluated_once) {
    Token tokens[2] = {{'a'}, {'b'}}, *next = tokens;
    int count = 0;
    tn_box(int) number = tn_new(int, ++count);
    tn_replace(Token, next++, (Token){'x' + count++});
    Token taken = tn_take(next++);
    assert_true(count == 2 && *number == 1 && next == tokens + 2 && taken.letter == 'b');
    assert_dropped("a");
}

typedef struct {
    long hits;
} TN_CACHE_PADDED Padded;
TN_TYPE(Padded);
TN_VEC(Padded);

typedef struct {
    _Alignas(8192) char byte;
} Page;
TN_TYPE(Page);

#define assert_aligned(pointer, T) assert_int_equal((uintptr_t)(pointer) % _Alignof(T), 0)
#define ASSERT_ALIGNED_EVERYWHERE(T)                                                               \
    do {                                                                                           \
        tn_box(T) box = tn_new(T);                                                                 \
        tn_rc(T) rc = tn_rc_new(T);                                                                \
        tn_arc(T) arc = tn_arc_new(T);                                                             \
        tn_local(tn_arena) arena = {0};                                                            \
        assert_aligned(box, T);                                                                    \
        assert_aligned(&rc->value, T);                                                             \
        assert_aligned(&arc->value, T);                                                            \
        assert_aligned(tn_arena_new(&arena, T), T);                                                \
    } while (0)

TEST(over_aligned_types_are_aligned_everywhere) {
    ASSERT_ALIGNED_EVERYWHERE(Padded);
    ASSERT_ALIGNED_EVERYWHERE(Page);
    tn_vec(Padded) all = {0};
    for (int i = 0; i < 100; i++) {
        tn_vec_push(&all, (Padded){i});
        assert_aligned(all.data, Padded);
    }
}

typedef struct {
    size_t count;
    char kind;
    Token items[];
} Row;
TN_TYPE(Row, NULL, TN_TAIL(Token, items, count));

TEST(a_tail_is_zeroed_counted_and_dropped) {
    {
        tn_box(Row) row = tn_new_tail(Row, 100, .kind = 'k');
        assert_true(row->count == 100 && row->kind == 'k');
        row->items[0].letter = 'a';
        row->items[99].letter = 'z';
    }
    assert_dropped("az");
}

TEST(a_failed_try_moves_nothing) {
    tn_local(Token) token = {'k'};
    tn_local(tn_arena) arena = {0};
    for (size_t count = SIZE_MAX; count > SIZE_MAX - 64; count--) {
        assert_null(tn_try_new_tail(Row, count, .kind = tn_move(token).letter));
        assert_null(tn_rc_try_new_tail(Row, count, .kind = tn_move(token).letter));
        assert_null(tn_arc_try_new_tail(Row, count, .kind = tn_move(token).letter));
        assert_null(tn_arena_try_new_tail(&arena, Row, count, .kind = tn_move(token).letter));
    }
    tn_box(Token) box = tn_try_box_from(Token, tn_move(token));
    tn_drop(tn_box_t(Token), &box);
    assert_dropped("k");
}

static void allocate_too_much(void) {
    tn_box(Row) row = tn_new_tail(Row, SIZE_MAX);
}

TEST(running_out_of_memory_aborts) {
    assert_aborts(allocate_too_much, "out of memory");
}

TN_DECLARE(Link);
struct Link {
    tn_box_t(Link) next;
};
TN_TYPE(Link, NULL, TN_FIELD(tn_box_t(Link), next));

TEST(ten_million_boxes_drop_without_recursion) {
    tn_box(Link) list = tn_new(Link);
    Link *last = list;
    for (int i = 0; i < 10 * 1000 * 1000; i++)
        list = tn_new(Link, tn_move(list));
    tn_replace(tn_box_t(Link), &list, tn_move(list->next));
    assert_true(tn_is_live(last));
    tn_drop(tn_box_t(Link), &list);
    assert_false(tn_is_live(last));
}

/* A tree whose children hang on by every kind of owner, and by a drop function of its own. */
TN_DECLARE(Tree);
TN_VEC(Tree);
struct Tree {
    size_t number; /* in the order of dropping */
    const Tree *parent;
    Tree *by_hand;
    tn_box_t(Tree) boxed;
    tn_rc_t(Tree) counted;
    tn_vec_t(Tree) listed;
    tn_box_t(Tree) leaf;
};
static void tree_drop(Tree *tree);
TN_TYPE(Tree, tree_drop, TN_FIELD(tn_box_t(Tree), boxed), TN_FIELD(tn_rc_t(Tree), counted),
        TN_FIELD(tn_vec_t(Tree), listed), TN_FIELD(tn_box_t(Tree), leaf));

static size_t trees_dropped;

static void tree_drop(Tree *tree) {
    assert_int_equal(tree->number, ++trees_dropped);
    assert_true(!tree->parent || tree->parent->number < tree->number);
    tn_delete(Tree, tree->by_hand);
}

TEST(deep_drops_keep_their_order_and_their_owners) {
    enum { DEPTH = 200 * 1000 };
    uint64_t seed = 1;
    Tree *root = tn_new(Tree, .number = 1), *at = root;
    for (size_t depth = 1; depth < DEPTH; depth++) {
        Tree child = {.number = depth + 1, .parent = at};
        at->leaf = tn_new(Tree, .number = 2 * DEPTH - depth, .parent = at);
        switch (random_below(&seed, 4)) {
        case 0:
            at = at->by_hand = tn_box_from(Tree, child);
            break;
        case 1:
            at = at->boxed = tn_box_from(Tree, child);
            break;
        case 2:
            at->counted = tn_rc_from(Tree, child);
            at = tn_get_mut(Tree, &at->counted);
            break;
        default:
            tn_vec_push(&at->listed, child);
            at = at->listed.data;
        }
    }
    tn_delete(Tree, root);
    assert_int_equal(trees_dropped, 2 * DEPTH - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locals_drop_in_reverse_order),
        cmocka_unit_test(a_struct_drops_itself_then_its_fields),
        cmocka_unit_test(what_is_moved_is_dropped_once),
        cmocka_unit_test(take_replace_swap_and_early_drop),
        cmocka_unit_test(unboxing_does_not_drop),
        cmocka_unit_test(a_resource_is_released_once),
        cmocka_unit_test(arguments_are_evaluated_once),
        cmocka_unit_test(over_aligned_types_are_aligned_everywhere),
        cmocka_unit_test(a_tail_is_zeroed_counted_and_dropped),
        cmocka_unit_test(a_failed_try_moves_nothing),
        cmocka_unit_test(running_out_of_memory_aborts),
        cmocka_unit_test(ten_million_boxes_drop_without_recursion),
        cmocka_unit_test(deep_drops_keep_their_order_and_their_owners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
