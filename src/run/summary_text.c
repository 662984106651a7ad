/* The summary of a run as text for a person: the largest items, and a count of the rest. */
#include "run/summary.h"

enum { PROCESSES_SHOWN = 5, LEAKS_SHOWN = 20, PEAK_STACKS_SHOWN = 3, PEAK_FRAMES_SHOWN = 6 };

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
            fprintf(out, ":%lld\n", summary_number(frame, "line"));
        } else {
            print_name(out, frame, "module");
            fprintf(out, "+%#llx\n", summary_number(frame, "address"));
        }
    }
}

static void print_suppression(FILE *out, const json_t *leak) {
    if (json_object_get(leak, "suppressed"))
        fputs(", suppressed by ", out);
    print_name(out, leak, "suppressed");
}

static void print_stacks(FILE *out, const json_t *stacks, size_t most, size_t most_frames) {
    for (size_t index = 0; index < MIN(json_array_size(stacks), most); index++) {
        const json_t *share = json_array_get(stacks, index);
        fputs("  ", out);
        print_amount(out, summary_number(share, "bytes"), summary_number(share, "blocks"));
        if (summary_number(share, "indirect_blocks"))
            fprintf(out, ", %lld of them held only by other unreachable blocks",
                    summary_number(share, "indirect_blocks"));
        print_suppression(out, share);
        fputs(", allocated in\n", out);
        print_stack(out, json_object_get(share, "stack"), most_frames);
    }
}

static void print_lost(FILE *out, const json_t *leaks) {
    if (json_array_size(leaks)) {
        fputs("\nUnreachable at exit (leaked):\n", out);
        print_stacks(out, leaks, LEAKS_SHOWN, G_MAXSIZE);
    }
    if (json_array_size(leaks) > LEAKS_SHOWN)
        fprintf(out, "  and %zu more; --format json lists every stack\n",
                json_array_size(leaks) - LEAKS_SHOWN);
}

static void print_left_open(FILE *out, const json_t *files, const json_t *process) {
    size_t count = json_array_size(files), shown = MIN(count, LEAKS_SHOWN);
    count += summary_number(process, "more_left_open");
    if (count)
        fputs("\nLeft open:\n", out);
    for (size_t index = 0; index < shown; index++) {
        const json_t *file = json_array_get(files, index), *stack = json_object_get(file, "stack");
        if (json_is_true(json_object_get(file, "stream")))
            fputs("  a stream", out);
        else
            fprintf(out, "  descriptor %lld", summary_number(file, "descriptor"));
        fputs(json_object_get(file, "target") ? " on " : "", out);
        print_name(out, file, "target");
        print_suppression(out, file);
        fputs(json_array_size(stack) ? ", opened in\n" : "\n", out);
        print_stack(out, stack, G_MAXSIZE);
    }
    if (count > shown)
        fprintf(out, "  and %zu more\n", count - shown);
}

static void print_size_classes(FILE *out, const json_t *classes) {
    fprintf(out, "\nFragmentation by size class, at the peak:\n  %10s %10s %14s %14s %7s\n", "size",
            "blocks", "requested", "held", "unused");
    for (size_t index = 0; index < json_array_size(classes); index++) {
        const json_t *use = json_array_get(classes, index);
        json_int_t requested = summary_number(use, "requested_bytes"),
                   held = summary_number(use, "held_bytes");
        if (summary_number(use, "size"))
            fprintf(out, "  %10lld", summary_number(use, "size"));
        else
            fprintf(out, "  %10s", "larger");
        fprintf(out, " %10lld %14lld %14lld %6.1f%%\n", summary_number(use, "blocks"), requested,
                held, 100 * (1 - (double)requested / (double)held));
    }
}

static void print_totals(FILE *out, const json_t *process) {
    bool exited = summary_has_finished(process);
    fputs("  allocated      ", out);
    print_amount(out, summary_number(process, "allocated_bytes"),
                 summary_number(process, "allocations"));
    fputs("\n  peak           ", out);
    print_bytes(out, summary_number(process, "peak_bytes"));
    fputs(exited ? "\n  live at exit   " : "\n  last live      ", out);
    print_amount(out, summary_number(process, "live_bytes"),
                 summary_number(process, "live_blocks"));
    fputs("\n  unreachable    ", out);
    const json_t *lost = json_object_get(process, "unreachable");
    if (json_is_object(lost))
        print_amount(out, summary_number(lost, "bytes"), summary_number(lost, "blocks"));
    else
        fputs(exited ? "not known: the process's memory could not be searched"
                     : "not known: the process did not reach its exit",
              out);
    if (summary_number(process, "threads")) {
        fputs("\n  stack          high-water mark ", out);
        print_bytes(out, summary_number(process, "main_stack_bytes"));
    }
    if (summary_number(process, "threads") > 1) {
        json_int_t others = summary_number(process, "threads") - 1;
        fputs(" on the main thread, ", out);
        print_bytes(out, summary_number(process, "thread_stack_bytes"));
        fprintf(out, " on the deepest of %lld other%s", others, plural(others));
    }
    fputc('\n', out);
}

static void print_heading(FILE *out, const char *subject, const json_t *process) {
    fprintf(out, "\n%s of ", subject);
    print_name(out, process, "program");
    fprintf(out, " (%sprocess %lld):\n",
            json_is_true(json_object_get(process, "forked")) ? "forked " : "",
            summary_number(process, "process"));
}

static void print_process(FILE *out, const json_t *process) {
    print_heading(out, "Memory", process);
    print_totals(out, process);
    print_lost(out, json_object_get(json_object_get(process, "unreachable"), "stacks"));
    print_left_open(out, json_object_get(process, "left_open"), process);
    if (summary_number(process, "peak_bytes")) {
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
    print_bytes(out, summary_number(summary, "peak_resident_bytes"));
    fprintf(out, "\n  page faults    %lld minor, %lld major\n  processes      %zu",
            summary_number(summary, "minor_page_faults"),
            summary_number(summary, "major_page_faults"), count);
    if (count > PROCESSES_SHOWN)
        fputs("; --format json lists them all", out);
    if (!count)
        fputs("; the command left no record of its heap", out);
    if (summary_number(summary, "unreadable_records"))
        fprintf(out, "; %lld more left a damaged record",
                summary_number(summary, "unreadable_records"));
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

void summary_print_leaks(const json_t *summary, FILE *out) {
    const json_t *processes = json_object_get(summary, "processes");
    size_t leaking = 0;
    for (size_t index = 0; index < json_array_size(processes); index++) {
        const json_t *process = json_array_get(processes, index);
        json_auto_t *lost = verdict_lost(process), *left_open = verdict_left_open(process);
        if (!(json_array_size(lost) + json_array_size(left_open)) || ++leaking > PROCESSES_SHOWN)
            continue;
        print_heading(out, "Leaks", process);
        print_lost(out, lost);
        print_left_open(out, left_open, process);
    }
    if (leaking > PROCESSES_SHOWN)
        fprintf(out, "\nMore processes leak: --format json lists all %zu\n", leaking);
}

static void print_processes(FILE *out, size_t count, const char *predicate) {
    if (count)
        fprintf(out, "tenure: %zu process%s %s\n", count, count == 1 ? "" : "es", predicate);
}

void summary_print_verdict(const Verdict *verdict, FILE *out) {
    if (verdict->leaks || verdict->suppressed) {
        fprintf(out, "tenure: %zu leak%s", verdict->leaks, plural((json_int_t)verdict->leaks));
        if (verdict->suppressed)
            fprintf(out, ", %zu suppressed", verdict->suppressed);
        fputc('\n', out);
    }
    print_processes(out, verdict->faults, "misused the heap");
    print_processes(out, verdict->unfinished,
                    "did not reach the search for leaks: killed, still running, or replaced by a "
                    "program that is not checked");
    print_processes(out, verdict->failed, "could not be searched for leaks");
    if (!verdict->has_searched_command)
        fputs("tenure: the command itself was not searched for leaks\n", out);
}
