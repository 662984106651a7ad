/* The little of cmocka that libtenure's tests use, for targets that have no cmocka. The tests of ten
 * million values are left to the native build. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ONLY_TESTS_NAMED
#define ONLY_TESTS_NAMED ""
#endif

struct CMUnitTest {
    const char *name;
    void (*run)(void **);
};

#define fail_msg(...) (fprintf(stderr, __VA_ARGS__), exit(1))
#define assert_true(c) ((c) ? (void)0 : fail_msg("%s:%d: %s\n", __FILE__, __LINE__, #c))
#define assert_false(c) assert_true(!(c))
#define assert_null assert_false
#define assert_non_null assert_true
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_in_range(x, low, high) assert_true((uintmax_t)(x) - (low) <= (uintmax_t)(high) - (low))
#define cmocka_unit_test(test) {#test, test}
#define cmocka_run_group_tests(tests, setup, teardown) run_all(tests, sizeof tests / sizeof *tests)

static inline int run_all(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strstr(tests[i].name, ONLY_TESTS_NAMED) && !strstr(tests[i].name, "ten_million"))
            tests[i].run(NULL);
    puts("passed");
    return 0;
}
