/* The summary of a run as text for a person: the largest items, and a count of the rest. */
#include "run/summary.h"

enum { PROCESSES_SHOWN = 5, LEAKS_SHOWN = 20, PEAK_STACKS_SHOWN = 3, PEAK_FRAMES_SHOWN = 6 };

static json_int_t number(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static const char *plural(json_int_t count) {
    return count == 1 ? "" : "s";
}

/* Names come from the program and its files, and must not drive the terminal. */
static void print_name(FILE *out, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    for (; text && *text; text = g_utf8_next_char(text)) {
        if (g_unichar_iscntrl(g_utf8_get_char(text)))
            fputc('?', out);
        else
            fwrite(text, 1, g_utf8_next_char(text) - text, out);
    }
}

static void print_bytes(FILE *out, json_int_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    fprintf(out, "%lld byte%s", bytes, plural(bytes));
    if (bytes < 10 * 1024)
        return;
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        amount /= 1024;
    fprintf(out, " (%.1f %s)", amount, units[unit]);
}

static void print_amount(FILE *out, json_int_t bytes, json_int_t blocks) {
    print_bytes(out, bytes);
    fprintf(out, " in %lld block%s", blocks, plural(blocks));
}

static void print_stack(FILE *out, const json_t *stack, size_t most) {
    for (size_t index = 0; index < MIN(json_array_size(stack), most); index++) {
        const json_t *frame = json_array_get(stack, index);
        fputs("    ", out);
        print_name(out, frame, "function");
        fputs(json_object_get(frame, "function") ? " at " : "at ", out);
        if (json_object_get(frame, "file")) {
            print_name(out, frame, "file");
            fprintf(out, ":%lld\n", number(frame, "line"));
        } else {
            print_name(out, frame, "module");
            fprintf(out, "+%#llx\n", number(frame, "address"));
        }
    }
}

static void print_stacks(FILE *out, const json_t *stacks, size_t most, size_t most_frames) {
    for (size_t index = 0; index < MIN(json_array_size(stacks), most); index++) {
        const json_t *share = json_array_get(stacks, index);
        fputs("  ", out);
        print_amount(out, number(share, "bytes"), number(share, "blocks"));
        if (number(share, "indirect_blocks"))
            fprintf(out, ", %lld of them held only by other unreachable blocks",
                    number(share, "indirect_blocks"));
        fputs(", allocated in\n", out);
        print_stack(out, json_object_get(share, "stack"), most_frames);
    }
}

static void print_size_classes(FILE *out, const json_t *classes) {
    fprintf(out, "\nFragmentation by size class, at the peak:\n  %10s %10s %14s %14s %7s\n", "size",
            "blocks", "requested", "held", "unused");
    for (size_t index = 0; index < json_array_size(classes); index++) {
        const json_t *use = json_array_get(classes, index);
        json_int_t requested = number(use, "requested_bytes"), held = number(use, "held_bytes");
        if (number(use, "size"))
            fprintf(out, "  %10lld", number(use, "size"));
        else
            fprintf(out, "  %10s", "larger");
        fprintf(out, " %10lld %14lld %14lld %6.1f%%\n", number(use, "blocks"), requested, held,
                100 * (1 - (double)requested / (double)held));
    }
}

static void print_totals(FILE *out, const json_t *process) {
    bool exited = json_is_true(json_object_get(process, "exited"));
    fputs("  allocated      ", out);
    print_amount(out, number(process, "allocated_bytes"), number(process, "allocations"));
    fputs("\n  peak           ", out);
    print_bytes(out, number(process, "peak_bytes"));
    fputs(exited ? "\n  live at exit   " : "\n  last live      ", out);
    print_amount(out, number(process, "live_bytes"), number(process, "live_blocks"));
    fputs("\n  unreachable    ", out);
    const json_t *lost = json_object_get(process, "unreachable");
    if (json_is_object(lost))
        print_amount(out, number(lost, "bytes"), number(lost, "blocks"));
    else
        fputs(exited ? "not known: the process's memory could not be searched"
                     : "not known: the process did not reach its exit",
              out);
    if (number(process, "threads")) {
        fputs("\n  stack          high-water mark ", out);
        print_bytes(out, number(process, "main_stack_bytes"));
    }
    if (number(process, "threads") > 1) {
        json_int_t others = number(process, "threads") - 1;
        fputs(" on the main thread, ", out);
        print_bytes(out, number(process, "thread_stack_bytes"));
        fprintf(out, " on the deepest of %lld other%s", others, plural(others));
    }
    fputc('\n', out);
}

static void print_process(FILE *out, const json_t *process) {
    fputs("\nMemory of ", out);
    print_name(out, process, "program");
    fprintf(out, " (%sprocess %lld):\n",
            json_is_true(json_object_get(process, "forked")) ? "forked " : "",
            number(process, "process"));
    print_totals(out, process);
    const json_t *leaks = json_object_get(json_object_get(process, "unreachable"), "stacks");
    if (json_array_size(leaks)) {
        fputs("\nUnreachable at exit (leaked):\n", out);
        print_stacks(out, leaks, LEAKS_SHOWN, G_MAXSIZE);
    }
    if (json_array_size(leaks) > LEAKS_SHOWN)
        fprintf(out, "  and %zu more; --format json lists every stack\n",
                json_array_size(leaks) - LEAKS_SHOWN);
    if (number(process, "peak_bytes")) {
        fputs("\nLargest holders at the peak:\n", out);
        print_stacks(out, json_object_get(process, "peak_stacks"), PEAK_STACKS_SHOWN,
                     PEAK_FRAMES_SHOWN);
        print_size_classes(out, json_object_get(process, "size_classes"));
    }
}

void summary_print_report(const json_t *summary, FILE *out) {
    const json_t *processes = json_object_get(summary, "processes");
    size_t count = json_array_size(processes);
    for (size_t index = 0; index < MIN(count, PROCESSES_SHOWN); index++)
        print_process(out, json_array_get(processes, index));
    fputs("\nThe whole run:\n  peak resident  ", out);
    print_bytes(out, number(summary, "peak_resident_bytes"));
    fprintf(out, "\n  page faults    %lld minor, %lld major\n  processes      %zu",
            number(summary, "minor_page_faults"), number(summary, "major_page_faults"), count);
    if (count > PROCESSES_SHOWN)
        fputs("; --format json lists them all", out);
    if (!count)
        fputs("; the command left no record of its heap", out);
    if (number(summary, "unreadable_records"))
        fprintf(out, "; %lld more left a damaged record", number(summary, "unreadable_records"));
    fputc('\n', out);
}

void summary_print_faults(const json_t *summary, FILE *out) {
    static const char *const events[] = {"detected", "freed", "allocated"};
    const json_t *processes = json_object_get(summary, "processes");
    for (size_t index = 0; index < json_array_size(processes); index++) {
        const json_t *fault = json_object_get(json_array_get(processes, index), "fault");
        for (size_t event = 0; event < G_N_ELEMENTS(events); event++) {
            const json_t *stack = json_object_get(fault, events[event]);
            if (json_array_size(stack))
                fprintf(out, "  %s in\n", events[event]);
            print_stack(out, stack, G_MAXSIZE);
        }
    }
}
