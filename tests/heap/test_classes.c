/* Every size and alignment gets a class that fits it, and only a block's start is live.
 * A class's cache is no larger than it has use for. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <tenure/heap.h>

#include <cmocka.h>

static void every_size_fits_with_at_most_a_quarter_spare(void **state) {
    (void)state;
    for (size_t size = 0; size <= TN_HEAP_LARGEST_CLASS_SIZE + 1; size++) {
        void *block = tn_alloc(size, 1);
        assert_in_range(tn_usable_size(block), size, size + size / 4 + 16);
        tn_free(block);
    }
}

static void every_alignment_holds_for_neighbouring_blocks(void **state) {
    (void)state;
    for (size_t align = 1; align <= (size_t)1 << 24; align *= 2) {
        for (size_t size = 0; size < 600000; size += size / 8 + 1) {
            void *first = tn_alloc(size, align), *second = tn_alloc(size, align);
            assert_int_equal(((uintptr_t)first | (uintptr_t)second) % align, 0);
            assert_ptr_not_equal(first, second);
            tn_free(first);
            tn_free(second);
        }
    }
}

static void only_the_start_of_a_block_is_live(void **state) {
    for (size_t size = 1; size < 1000000; size *= 3) {
        char *block = tn_alloc(size, 1);
        for (size_t offset = 0; offset < size; offset++)
            assert_int_equal(tn_is_live(block + offset), offset == 0);
        tn_free(block);
        assert_false(tn_is_live(block));
    }
    assert_false(tn_is_live(NULL));
    assert_false(tn_is_live(&state));
    assert_false(tn_is_live((void *)UINTPTR_MAX));
}

static void impossible_sizes_fail_and_lose_nothing(void **state) {
    (void)state;
    char *block = tn_alloc(1, 1);
    *block = 'x';
    for (size_t less = 0; less < 100000; less = 2 * less + 1) {
        assert_null(tn_try_alloc(SIZE_MAX - less, 4096));
        assert_null(tn_try_alloc_zeroed(SIZE_MAX - less, 1));
        assert_null(tn_try_realloc(block, SIZE_MAX - less, 1));
    }
    assert_int_equal(*block, 'x');
    tn_free(block);
}

static void a_block_that_keeps_growing_seldom_moves(void **state) {
    (void)state;
    size_t moves = 0;
    char *block = tn_alloc(256, 1);
    for (size_t size = 256; size <= 4096; size++) {
        size_t before = tn_usable_size(block);
        block = tn_realloc(block, size, 1);
        assert_in_range(tn_usable_size(block), size, size + size * 2 / 3);
        moves += tn_usable_size(block) != before;
    }
    assert_in_range(moves, 1, 10);
    tn_free(block);
}

static void *free_and_measure(void *list) {
    for (void **block = list; *block; block++)
        tn_free(*block);
    size_t size_class = tn_heap_class_of(256, 1);
    void **bottom = tn_heap_cache->tops[size_class];
    while (bottom[-1])
        bottom--;
    return (void *)(tn_heap_cache->ends[size_class] - bottom);
}

static void a_thread_that_only_frees_caches_little(void **state) {
    (void)state;
    enum { COUNT = 10000 };
    static void *blocks[COUNT + 1], *kept[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        blocks[i] = tn_alloc(256, 1);
        kept[i] = tn_alloc(256, 1);
    }
    pthread_t thread;
    void *capacity;
    pthread_create(&thread, NULL, free_and_measure, blocks);
    pthread_join(thread, &capacity);
    assert_int_equal((size_t)capacity * 256, 32 * 1024);
    for (size_t i = 0; i < COUNT; i++)
        tn_free(kept[i]);
}

int main(void) {
    /* Under a sanitizer the blocks would otherwise be malloc's. */
    setenv("TENURE_HEAP", "own", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_fits_with_at_most_a_quarter_spare),
        cmocka_unit_test(every_alignment_holds_for_neighbouring_blocks),
        cmocka_unit_test(only_the_start_of_a_block_is_live),
        cmocka_unit_test(impossible_sizes_fail_and_lose_nothing),
        cmocka_unit_test(a_block_that_keeps_growing_seldom_moves),
        cmocka_unit_test(a_thread_that_only_frees_caches_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
