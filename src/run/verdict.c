#include "run/verdict.h"

#include "run/summary.h"

static json_t *leaks_among(const json_t *items, size_t *suppressed) {
    json_t *leaks = json_array();
    for (size_t index = 0; index < json_array_size(items); index++) {
        json_t *item = json_array_get(items, index);
        json_int_t blocks = summary_number(item, "blocks");
        if (blocks && blocks == summary_number(item, "indirect_blocks"))
            continue;
        if (json_object_get(item, "suppressed"))
            ++*suppressed;
        else
            json_array_append(leaks, item);
    }
    return leaks;
}

static const json_t *lost_stacks(const json_t *process) {
    return json_object_get(json_object_get(process, "unreachable"), "stacks");
}

json_t *verdict_lost(const json_t *process) {
    return leaks_among(lost_stacks(process), &(size_t){0});
}

json_t *verdict_left_open(const json_t *process) {
    return leaks_among(json_object_get(process, "left_open"), &(size_t){0});
}

Verdict verdict_of(const json_t *summary, pid_t command) {
    Verdict verdict = {.failed = summary_number(summary, "unreadable_records")};
    const json_t *processes = json_object_get(summary, "processes");
    for (size_t index = 0; index < json_array_size(processes); index++) {
        const json_t *process = json_array_get(processes, index);
        const json_t *left_open = json_object_get(process, "left_open");
        json_auto_t *lost = leaks_among(lost_stacks(process), &verdict.suppressed);
        json_auto_t *unclosed = leaks_among(left_open, &verdict.suppressed);
        verdict.leaks += json_array_size(lost) + json_array_size(unclosed) +
                         summary_number(process, "more_left_open");
        if (json_object_get(process, "fault"))
            verdict.faults++;
        else if (!summary_has_finished(process))
            verdict.unfinished++;
        else if (!lost_stacks(process) || json_is_null(left_open))
            verdict.failed++;
        else if (summary_number(process, "process") == command)
            verdict.has_searched_command = true;
    }
    return verdict;
}
