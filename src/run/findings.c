#include "run/findings.h"

#include "run/summary.h"

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* Installed debug symbols name sources that are not here, and headers are not the user's. */
static bool is_own_source(const json_t *frame) {
    const char *file = text_of(frame, "file");
    return file && g_path_is_absolute(file) && !g_str_has_prefix(file, "/usr/include/") &&
           g_file_test(file, G_FILE_TEST_IS_REGULAR);
}

static Location location_of(const json_t *frame) {
    return (Location){text_of(frame, "file"), summary_number(frame, "line"), 1, 0};
}

/* Appends the calls from the outermost in, the last with `event` as its message, and gives that
 * frame; or NULL if none has a source. */
static const json_t *append_path(GArray *notes, const json_t *stack, const char *event) {
    const json_t *innermost = NULL;
    uint32_t depth = 0;
    for (size_t index = json_array_size(stack); index--;) {
        if (!is_own_source(json_array_get(stack, index)))
            continue;
        innermost = json_array_get(stack, index);
        Note note = {location_of(innermost), "by way of this call", depth++};
        g_array_append_val(notes, note);
    }
    if (innermost)
        g_array_index(notes, Note, notes->len - 1).message = event;
    return innermost;
}

/* The finding stands at the innermost call of `stack` that has a source. It ends the path. */
static void add(Report *report, Finding finding, GArray *notes, const json_t *stack) {
    const json_t *frame = append_path(notes, stack, finding.label);
    if (frame) {
        finding.where = location_of(frame);
        g_array_set_size(notes, notes->len - 1);
    }
    finding.function = text_of(frame ?: json_array_get(stack, 0), "function");
    finding.notes = (const Note *)notes->data;
    finding.note_count = notes->len;
    report_finding(report, &finding);
}

/* Sizes and numbers change from run to run, so they stay out of the message, which identifies it.
 */
static void add_leak(Report *report, const json_t *leak, Location program) {
    bool is_memory = json_object_get(leak, "blocks");
    bool is_stream = json_is_true(json_object_get(leak, "stream"));
    g_autofree char *label =
        is_memory ? g_strdup_printf("%lld bytes were allocated here", summary_number(leak, "bytes"))
                  : g_strdup_printf("%s was opened here", text_of(leak, "target") ?: "it");
    g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(Note));
    add(report,
        (Finding){.kind = "leak",
                  .where = program,
                  .rank = RANK_LEAKS,
                  .label = label,
                  .message = is_memory   ? "memory is unreachable when the process ends"
                             : is_stream ? "a stream is still open when the process ends"
                                         : "a descriptor is still open when the process ends"},
        notes, json_object_get(leak, "stack"));
}

static void add_fault(Report *report, const json_t *fault, Location program) {
    g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(Note));
    const json_t *stack = json_object_get(fault, "detected");
    const json_t *freed = json_object_get(fault, "freed");
    Finding finding = {.kind = "invalid-free",
                       .where = program,
                       .rank = RANK_CORRUPTS,
                       .label = "freed here",
                       .message = "an address that is not a live block is freed"};
    append_path(notes, json_object_get(fault, "allocated"), "allocated here");
    if (json_array_size(freed) && json_array_size(stack)) {
        append_path(notes, freed, "first freed here");
        finding.kind = "double-free";
        finding.message = "a block is freed twice";
    } else if (json_array_size(freed)) {
        stack = freed;
        finding.kind = "use-after-free";
        finding.message = "a block is written to after it is freed";
    }
    add(report, finding, notes, stack);
}

Report *findings_of_run(const json_t *summary, const Verdict *verdict, const char *program) {
    Report *report = report_new();
    Location whole = {.file = program};
    const json_t *processes = json_object_get(summary, "processes");
    for (size_t index = 0; index < json_array_size(processes); index++) {
        const json_t *process = json_array_get(processes, index);
        json_auto_t *leaks = verdict_lost(process), *left_open = verdict_left_open(process);
        json_array_extend(leaks, left_open);
        for (size_t leak = 0; leak < json_array_size(leaks); leak++)
            add_leak(report, json_array_get(leaks, leak), whole);
        if (json_object_get(process, "fault"))
            add_fault(report, json_object_get(process, "fault"), whole);
        if (summary_number(process, "more_left_open"))
            report_warning(report, whole, "%lld more descriptors or streams were left open",
                           summary_number(process, "more_left_open"));
    }
    if (verdict->unfinished)
        report_warning(report, whole, "%zu of the processes did not reach the search for leaks",
                       verdict->unfinished);
    if (verdict->failed || !verdict->has_searched_command)
        report_error(report, program, whole, "the search for leaks is not complete");
    report_settle(report);
    return report;
}
