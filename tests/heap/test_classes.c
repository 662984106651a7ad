/* Every size and alignment gets a class that fits it, and only a block's start is live. */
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

int main(void) {
    /* Under a sanitizer the blocks would otherwise be malloc's. */
    setenv("TENURE_HEAP", "own", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_fits_with_at_most_a_quarter_spare),
        cmocka_unit_test(every_alignment_holds_for_neighbouring_blocks),
        cmocka_unit_test(only_the_start_of_a_block_is_live),
        cmocka_unit_test(impossible_sizes_fail_and_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
