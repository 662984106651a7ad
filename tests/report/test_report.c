/* The order of a report, and its text, for findings that are made up to fit each rule. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "report/formats.h"
#include "report/listing.h"
#include "report/packed.h"

static void add_source(Report *report, const char *file, const char *text) {
    g_autoptr(GBytes) contents = g_bytes_new_take(g_strdup(text), strlen(text));
    sources_substitute(report->sources, file, contents);
}

static void assert_text(Report *report, const char *expected) {
    report_settle(report);
    g_autoptr(GString) out = g_string_new(NULL);
    format_text(report, false, out);
    assert_string_equal(out->str, expected);
}

static Finding leak_at(uint32_t line, const char *message, Rank rank) {
    return (Finding){.kind = "leak",
                     .function = "f",
                     .where = {"/p/a.c", line, 1, 0},
                     .message = message,
                     .label = "here",
                     .rank = rank};
}

static void tells_the_story_over_the_source(void **state G_GNUC_UNUSED) {
    g_autoptr(Report) report = report_new();
    add_source(report, "/p/a.c",
               "\n\n\n\n\n\n\n    t = f(x);\n    if (!o) {\n        return -1; \n");
    Note notes[] = {{{"/p/a.c", 8, 9, 4}, "allocated here", 0},
                    {{"/p/a.c", 9, 9, 2}, "when this is true", 0}};
    report_finding(report, &(Finding){"leak",
                                      "f",
                                      {"/p/a.c", 10, 9, 0},
                                      "`t` is never released",
                                      "lost here",
                                      "call `free(t)`",
                                      notes,
                                      2,
                                      RANK_LEAKS,
                                      .tier = TIER_DEFAULT});
    assert_text(report, "error[leak]: `t` is never released\n"
                        "  --> /p/a.c:10:9\n"
                        "   |\n"
                        " 8 |     t = f(x);\n"
                        "   |         ---- allocated here\n"
                        " 9 |     if (!o) {\n"
                        "   |         -- when this is true\n"
                        "10 |         return -1;\n"
                        "   |         ^^^^^^^^^^ lost here\n"
                        "   = help: call `free(t)`\n\n");
}

static void numbers_steps_that_are_shown_out_of_turn(void **state G_GNUC_UNUSED) {
    g_autoptr(Report) report = report_new();
    add_source(report, "/p/a.c", "g(p); *p;\r\nlater;");
    add_source(report, "/p/b.c", "\rfree(q);\r");
    Note notes[] = {{{"/p/a.c", 1, 1, 4}, "called", 0},
                    {{"/p/b.c", 2, 1, 7}, "released", 0},
                    {{"/p/a.c", 2, 1, 5}, "after", 0}};
    report_finding(report, &(Finding){"use-after-free",
                                      "f",
                                      {"/p/a.c", 1, 7, 2},
                                      "m",
                                      "used",
                                      NULL,
                                      notes,
                                      3,
                                      RANK_NEEDS_NO_MEMORY,
                                      1,
                                      .tier = TIER_DEFAULT});
    assert_text(report, "error[use-after-free]: m\n"
                        " --> /p/a.c:1:7\n"
                        "  |\n"
                        "1 | g(p); *p;\n"
                        "  | ---- (1) called\n"
                        "  |       ^^ (3) used\n"
                        "2 | later;\n"
                        "  | ----- (4) after\n"
                        "  |\n"
                        " ::: /p/b.c:2:1\n"
                        "  |\n"
                        "2 | free(q);\n"
                        "  | ------- (2) released\n"
                        "  = note: this happens only after an allocation has failed\n\n");
}

static void assert_excerpt(const char *before, const char *expected) {
    g_autoptr(Report) report = report_new();
    g_autofree char *line = g_strconcat(before, "bad;", NULL);
    add_source(report, "/p/a.c", line);
    Finding finding = leak_at(1, "m", RANK_LEAKS);
    finding.where = (Location){"/p/a.c", 1, strlen(before) + 1, 3};
    report_finding(report, &finding);
    g_autofree char *whole = g_strdup_printf("error[leak]: m\n --> /p/a.c:1:%u\n  |\n%s here\n\n",
                                             finding.where.column, expected);
    assert_text(report, whole);
}

static void keeps_the_mark_under_its_text(void **state G_GNUC_UNUSED) {
    assert_excerpt("\t", "1 |     bad;\n  |     ^^^");
    assert_excerpt("/*漢e\u0301*/", "1 | /*漢e\u0301*/bad;\n  |        ^^^");
    assert_excerpt("/*\xe9\xf0*/", "1 | /*\ufffd\ufffd*/bad;\n  |       ^^^");
}

static void makes_control_characters_harmless(void **state G_GNUC_UNUSED) {
    assert_excerpt("\033[2J\a", "1 | \u241b[2J\u2407bad;\n  |      ^^^");
    assert_excerpt("\xc2\x9b\xe2\x80\x8f", "1 | \ufffd\ufffdbad;\n  |   ^^^");
}

static void cuts_a_long_line_down_to_the_mark(void **state G_GNUC_UNUSED) {
    g_autofree char *padding = g_strnfill(60000, 'x');
    assert_excerpt(padding, "1 | ...xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxbad;\n"
                            "  |                                  ^^^");
}

static void shows_a_finding_whose_source_is_gone(void **state G_GNUC_UNUSED) {
    g_autoptr(Report) report = report_new();
    Finding finding = leak_at(3, "m", RANK_LEAKS);
    report_finding(report, &finding);
    assert_text(report, "error[leak]: m\n --> /p/a.c:3:1\n  |\n3 |\n  | ^ here\n\n");
}

static void orders_and_merges_whatever_the_order_of_arrival(void **state G_GNUC_UNUSED) {
    Finding findings[] = {
        leak_at(9, "proved", RANK_PROVED), leak_at(9, "inferred too", RANK_LEAKS),
        leak_at(5, "a", RANK_LEAKS),       leak_at(5, "a", RANK_NEEDS_NO_MEMORY),
        leak_at(5, "b", RANK_LEAKS),       leak_at(1, "likely", RANK_LIKELY),
        leak_at(10, "later", RANK_LEAKS),
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 50; round++) {
        g_autoptr(Report) report = report_new();
        for (int left = G_N_ELEMENTS(findings); left > 0; left--) {
            int chosen = g_rand_int_range(random, 0, left);
            Finding finding = findings[chosen];
            findings[chosen] = findings[left - 1];
            findings[left - 1] = finding;
            report_finding(report, &finding);
        }
        report_settle(report);
        g_autoptr(GString) out = g_string_new(NULL);
        format_lines(report, out);
        assert_string_equal(out->str, "/p/a.c:9:1: error: proved [leak]\n"
                                      "/p/a.c:5:1: error: a [leak]\n"
                                      "/p/a.c:5:1: error: b [leak]\n"
                                      "/p/a.c:10:1: error: later [leak]\n"
                                      "/p/a.c:1:1: error: likely [leak]\n");
    }
}

static void a_function_skipped_twice_counts_once(void **state G_GNUC_UNUSED) {
    g_autoptr(Report) report = report_new();
    report_skipped(report, "/p/a.c", "f", "budget", false);
    report_skipped(report, "/p/a.c", "f", "unproved", true);
    report_settle(report);
    assert_true(report_has_failed(report));
    g_autoptr(GString) out = g_string_new(NULL);
    format_summary(report, out);
    assert_string_equal(
        out->str,
        "0 findings in 0 files; 0 functions analysed, 1 skipped; the check is incomplete");
}

static void assert_listed(bool minor, bool doubtful, const char *expected) {
    static const struct {
        uint32_t line, origin;
        Tier tier;
    } exits[] = {
        {9, 1, TIER_DEFAULT},    {3, 1, TIER_MINOR},      {7, 1, TIER_DEFAULT},
        {7, 1, TIER_DOUBTFUL},   {25, 20, TIER_DOUBTFUL}, {26, 20, TIER_MINOR},
        {35, 30, TIER_DOUBTFUL}, {36, 30, TIER_DOUBTFUL},
    };
    g_autoptr(Report) report = report_new();
    for (size_t i = 0; i < G_N_ELEMENTS(exits); i++) {
        Finding finding = leak_at(exits[i].line, "m", RANK_LEAKS);
        finding.origin = (Location){"/p/a.c", exits[i].origin, 1, 0};
        finding.tier = exits[i].tier;
        report_finding(report, &finding);
    }
    report_settle(report);
    listing_group(report, (bool[]){true, minor, doubtful});
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; i < report->findings->len; i++) {
        const Finding *finding = report_finding_at(report, i);
        g_string_append_printf(out, "%u", finding->where.line);
        for (uint32_t j = 0; j < finding->other_exit_count; j++)
            g_string_append_printf(out, "+%u", finding->other_exits[j].where.line);
        g_string_append_c(out, ' ');
    }
    g_string_append_printf(out, "(%zu, %zu)", report->unlisted_counts[TIER_MINOR],
                           report->unlisted_counts[TIER_DOUBTFUL]);
    assert_string_equal(out->str, expected);
}

static void the_first_exit_of_the_best_tier_leads(void **state G_GNUC_UNUSED) {
    assert_listed(false, false, "7+9 (1, 1)");
    assert_listed(true, false, "7+9+3 26 (0, 1)");
    assert_listed(false, true, "7+9 25 35+36 (0, 0)");
    assert_listed(true, true, "7+9+3 26+25 35+36 (0, 0)");
}

static void a_repeated_finding_affects_the_places_of_all(void **state G_GNUC_UNUSED) {
    g_autoptr(Report) found = report_new();
    for (uint32_t i = 0; i < 10; i++) {
        Finding finding = leak_at(3, "m", RANK_LEAKS);
        finding.affected = &(Affected){{"/p/b.c", 5 - i / 2, 1, 0}, "caller", NULL};
        finding.affected_count = 1;
        report_finding(found, &finding);
    }
    g_autoptr(GBytes) packed = report_pack(found);
    g_autoptr(Report) report = report_new();
    report_add_packed(report, packed);
    assert_text(report, "error[leak]: m\n --> /p/a.c:3:1\n  |\n3 |\n  | ^ here\n"
                        "  = note: this affects `caller` at /p/b.c:1, `caller` at /p/b.c:2, "
                        "`caller` at /p/b.c:3 and 2 more places\n\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_the_story_over_the_source),
        cmocka_unit_test(numbers_steps_that_are_shown_out_of_turn),
        cmocka_unit_test(keeps_the_mark_under_its_text),
        cmocka_unit_test(makes_control_characters_harmless),
        cmocka_unit_test(cuts_a_long_line_down_to_the_mark),
        cmocka_unit_test(shows_a_finding_whose_source_is_gone),
        cmocka_unit_test(orders_and_merges_whatever_the_order_of_arrival),
        cmocka_unit_test(a_function_skipped_twice_counts_once),
        cmocka_unit_test(the_first_exit_of_the_best_tier_leads),
        cmocka_unit_test(a_repeated_finding_affects_the_places_of_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
