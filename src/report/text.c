/* Findings as a story told over the source.
 *
 * Each file of a path is shown once, in the order of its lines, starting with the file of the
 * fault. When that is not the order in which things happen, the steps are numbered.
 */
#include <string.h>

#include "report/display.h"
#include "report/formats.h"
#include "report/palette.h"

/* Longer lines are cut down to what surrounds the mark. */
enum { WIDEST_LINE = 140, WIDEST_MARK = 80, WIDEST_MARGIN = 30 };
enum { MOST_OTHER_EXITS = 8 };

typedef struct {
    Note note;
    uint32_t turn;      /* when it happens, from 0 */
    uint32_t file_turn; /* when its file is shown */
    bool is_fault;
    bool is_other_exit; /* which is no step of the path */
} Step;

typedef struct {
    GString *out;
    Sources *sources;
    Palette palette;
    int gutter; /* the width of line numbers */
    bool numbers_steps;
} Page;

static int compare_steps(const void *left, const void *right) {
    const Step *a = left, *b = right;
    if (a->file_turn != b->file_turn)
        return a->file_turn < b->file_turn ? -1 : 1;
    if (a->note.where.line != b->note.where.line)
        return a->note.where.line < b->note.where.line ? -1 : 1;
    return a->turn < b->turn ? -1 : 1;
}

static Note other_exit(const Finding *finding, uint32_t index) {
    static const char *const words[TIER_COUNT] = {"and here too", "and here too (minor)",
                                                  "and perhaps here too"};
    return (Note){finding_other_place(finding, index), words[finding->other_exits[index].tier], 0};
}

/* The steps of the path, and as many other exits as make up the count. */
static Step *arrange_steps(const Finding *finding, uint32_t count) {
    uint32_t path_length = finding_step_count(finding);
    Step *steps = g_new(Step, count);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, (char *)finding->where.file);
    for (uint32_t i = 0; i < count; i++) {
        Note note =
            i < path_length ? finding_step(finding, i) : other_exit(finding, i - path_length);
        guint file_turn;
        if (!g_ptr_array_find(files, note.where.file, &file_turn)) {
            file_turn = files->len;
            g_ptr_array_add(files, (char *)note.where.file);
        }
        steps[i] = (Step){note, i, file_turn, i == finding_fault_step(finding), i >= path_length};
    }
    qsort(steps, count, sizeof *steps, compare_steps);
    return steps;
}

static void start_row(Page *page, const char *sign) {
    g_string_append_printf(page->out, "%*s %s%s%s", page->gutter, "", page->palette.frame, sign,
                           page->palette.plain);
}

static void print_place(Page *page, const char *arrow, Location where) {
    g_string_append_printf(page->out, "%*s%s%s%s ", page->gutter, "", page->palette.frame, arrow,
                           page->palette.plain);
    display_append_string(page->out, sources_name(page->sources, where.file));
    g_string_append_printf(page->out, ":%u:%u\n", where.line, where.column);
    start_row(page, "|");
    g_string_append_c(page->out, '\n');
}

static void print_source_row(Page *page, uint32_t line, Excerpt shown, Excerpt whole) {
    GString *out = page->out;
    g_string_append_printf(out, "%s%*u |%s ", page->palette.frame, page->gutter, line,
                           page->palette.plain);
    if (shown.before.length < whole.before.length)
        g_string_append(out, "...");
    display_append(out, shown.before);
    display_append(out, shown.marked);
    display_append(out, shown.after);
    if (shown.marked.length + shown.after.length < whole.marked.length + whole.after.length)
        g_string_append(out, "...");
    while (out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void print_label_row(Page *page, const Step *step, size_t indent, size_t width) {
    GString *out = page->out;
    start_row(page, "|");
    g_string_append_printf(out, " %*s%s", (int)indent, "",
                           step->is_fault ? page->palette.error : page->palette.frame);
    for (size_t i = 0; i < MAX(width, 1); i++)
        g_string_append_c(out, step->is_fault ? '^' : '-');
    g_string_append_c(out, ' ');
    if (page->numbers_steps && !step->is_other_exit)
        g_string_append_printf(out, "(%u) ", step->turn + 1);
    display_append_string(out, step->note.message);
    g_string_append_printf(out, "%s\n", page->palette.plain);
}

static bool is_too_wide(Excerpt excerpt) {
    Text line = {excerpt.before.start,
                 excerpt.before.length + excerpt.marked.length + excerpt.after.length};
    return display_head(line, WIDEST_LINE).length < line.length;
}

static Excerpt narrow(Excerpt whole) {
    Excerpt shown = {display_tail(whole.before, WIDEST_MARGIN),
                     display_head(whole.marked, WIDEST_MARK),
                     display_head(whole.after, WIDEST_MARGIN)};
    if (shown.marked.length < whole.marked.length)
        shown.after.length = 0;
    return shown;
}

static void print_step(Page *page, const Step *step, bool shares_line) {
    Excerpt whole = sources_excerpt(page->sources, step->note.where);
    bool is_narrowed = is_too_wide(whole);
    Excerpt shown = is_narrowed ? narrow(whole) : whole;
    if (!shares_line || is_narrowed)
        print_source_row(page, step->note.where.line, shown, whole);
    size_t ellipsis = shown.before.length < whole.before.length ? strlen("...") : 0;
    print_label_row(page, step, ellipsis + display_width(shown.before),
                    display_width(shown.marked));
}

static void print_remark(Page *page, const char *heading, const char *text) {
    if (!text)
        return;
    start_row(page, "=");
    g_string_append_printf(page->out, " %s%s%s: ", page->palette.strong, heading,
                           page->palette.plain);
    display_append_string(page->out, text);
    g_string_append_c(page->out, '\n');
}

static void print_further_exits(Page *page, const Finding *finding) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = MOST_OTHER_EXITS; i < finding->other_exit_count; i++)
        g_string_append_printf(text, "%s%u", text->len ? ", " : "also at line ",
                               finding_other_place(finding, i).line);
    print_remark(page, "note", text->len ? text->str : NULL);
}

static void print_finding(Page *page, const Report *report, const Finding *finding) {
    uint32_t count = finding_step_count(finding) + MIN(finding->other_exit_count, MOST_OTHER_EXITS);
    g_autofree Step *steps = arrange_steps(finding, count);
    page->gutter = 1;
    page->numbers_steps = false;
    for (uint32_t i = 0, turn = 0; i < count; i++) {
        page->gutter = MAX(page->gutter, snprintf(NULL, 0, "%u", steps[i].note.where.line));
        if (!steps[i].is_other_exit)
            page->numbers_steps |= steps[i].turn != turn++;
    }

    g_string_append_printf(page->out, "%serror[%s]%s%s: ", page->palette.error, finding->kind,
                           page->palette.plain, page->palette.strong);
    display_append_string(page->out, finding->message);
    g_string_append_printf(page->out, "%s\n", page->palette.plain);
    print_place(page, "-->", finding->where);
    for (uint32_t i = 0; i < count; i++) {
        bool shares_file = i == 0 || steps[i].file_turn == steps[i - 1].file_turn;
        if (!shares_file) {
            start_row(page, "|");
            g_string_append_c(page->out, '\n');
            print_place(page, ":::", steps[i].note.where);
        }
        print_step(page, &steps[i],
                   i > 0 && shares_file &&
                       steps[i].note.where.line == steps[i - 1].note.where.line);
    }
    print_further_exits(page, finding);
    print_remark(page, "note", finding_remark(finding));
    g_autofree char *affected = format_affected(report, finding);
    print_remark(page, "note", affected);
    print_remark(page, "help", finding->help);
    g_string_append_c(page->out, '\n');
}

void format_text(const Report *report, bool use_colour, GString *out) {
    Page page = {.out = out, .sources = report->sources, .palette = palette_for(use_colour)};
    for (size_t i = 0; i < report->findings->len; i++)
        print_finding(&page, report, report_finding_at(report, i));
}
