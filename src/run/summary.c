#include "run/summary.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

#include "heap/watch/record.h"
#include "run/symbols.h"

enum { SUMMARY_VERSION = 1, MOST_PEAK_STACKS = 10 };

typedef struct {
    const Record *record;
    Symbols *symbols;
    const SummaryScope *scope;
} Reading;

/* A record comes from a program that may have overwritten it, or is still writing to it. */
static bool is_sound(const Record *record, size_t size) {
    if (size < sizeof *record || record->version != RECORD_VERSION ||
        record->site_count > (size - sizeof *record) / sizeof(Site) ||
        record->module_count > MOST_MODULES || record->names[MODULE_NAME_BYTES - 1] ||
        record->program[sizeof record->program - 1])
        return false;
    for (size_t module = 0; module < record->module_count; module++)
        if (record->module_names[module] >= MODULE_NAME_BYTES)
            return false;
    return true;
}

/* The frames outside main are the same in every stack. */
static json_t *stack_of(const Reading *reading, uint32_t index) {
    const Record *record = reading->record;
    json_t *frames = json_array();
    const Site *site = &record->sites[index];
    for (size_t frame = 0; index < record->site_count && frame < MIN(site->depth, MOST_FRAMES);
         frame++) {
        uint16_t module = site->modules[frame];
        symbols_append_frames(
            reading->symbols,
            module < record->module_count ? record->names + record->module_names[module] : "",
            site->returns[frame], frames);
        json_t *last = json_array_get(frames, json_array_size(frames) - 1);
        if (!g_strcmp0(json_string_value(json_object_get(last, "function")), "main"))
            break;
    }
    return frames;
}

typedef struct {
    uint64_t bytes, blocks;
    uint32_t site;
} Share;

static int larger_first(const void *a, const void *b) {
    const Share *left = a, *right = b;
    return (left->bytes < right->bytes) - (left->bytes > right->bytes);
}

static GArray *shares_of(const Record *record, bool lost) {
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(Share));
    for (uint32_t index = 0; index < record->site_count; index++) {
        const Site *site = &record->sites[index];
        Share share = {lost ? site->lost_bytes : tally_at_peak(&site->bytes, record->peaks),
                       lost ? site->lost_blocks : tally_at_peak(&site->blocks, record->peaks),
                       index};
        if (share.blocks)
            g_array_append_val(shares, share);
    }
    g_array_sort(shares, larger_first);
    return shares;
}

static void set_number(json_t *object, const char *key, uint64_t number) {
    json_object_set_new(object, key, json_integer(number));
}

static json_t *share_json(const Reading *reading, Share share) {
    return json_pack("{s:I, s:I, s:o}", "bytes", (json_int_t)share.bytes, "blocks",
                     (json_int_t)share.blocks, "stack", stack_of(reading, share.site));
}

static json_t *peak_stacks(const Reading *reading) {
    g_autoptr(GArray) shares = shares_of(reading->record, false);
    json_t *stacks = json_array();
    for (size_t rank = 0; rank < MIN(shares->len, MOST_PEAK_STACKS); rank++)
        json_array_append_new(stacks, share_json(reading, g_array_index(shares, Share, rank)));
    return stacks;
}

static json_t *with_suppression(const Reading *reading, json_t *leak, bool is_memory) {
    const char *name = suppressions_match(reading->scope->suppressions, reading->symbols,
                                          json_object_get(leak, "stack"), is_memory);
    if (name)
        json_object_set_new(leak, "suppressed", symbols_json_text(name));
    return leak;
}

static json_t *left_open(const Reading *reading) {
    const Record *record = reading->record;
    if (!record->descriptors_sought)
        return json_null();
    json_t *list = json_array();
    for (size_t index = 0; index < MIN(record->open_count, MOST_OPEN_FILES); index++) {
        const OpenFile *file = &record->open_files[index];
        g_autofree char *target = g_strndup(file->target, sizeof file->target);
        json_t *item =
            json_pack("{s:o*, s:b, s:o*, s:o}", "descriptor",
                      file->descriptor >= 0 ? json_integer(file->descriptor) : NULL, "stream",
                      file->is_stream, "target", symbols_json_text(*target ? target : NULL),
                      "stack", stack_of(reading, file->site));
        json_array_append_new(list, with_suppression(reading, item, false));
    }
    return list;
}

static json_t *unreachable_memory(const Reading *reading) {
    if (reading->record->leak_search != LEAKS_SOUGHT)
        return json_null();
    g_autoptr(GArray) shares = shares_of(reading->record, true);
    json_t *stacks = json_array();
    Share total = {0};
    for (size_t rank = 0; rank < shares->len; rank++) {
        Share share = g_array_index(shares, Share, rank);
        json_t *stack = share_json(reading, share);
        set_number(stack, "indirect_blocks", reading->record->sites[share.site].indirect_blocks);
        json_array_append_new(stacks, with_suppression(reading, stack, true));
        total.bytes += share.bytes;
        total.blocks += share.blocks;
    }
    return json_pack("{s:I, s:I, s:o}", "bytes", (json_int_t)total.bytes, "blocks",
                     (json_int_t)total.blocks, "stacks", stacks);
}

static json_t *size_classes(const Record *record) {
    json_t *classes = json_array();
    for (size_t rank = 1; rank <= TN_HEAP_CLASSES; rank++) {
        const ClassUse *use = &record->classes[rank < TN_HEAP_CLASSES ? rank : LARGE_BLOCKS];
        json_int_t held = tally_at_peak(&use->held_bytes, record->peaks);
        if (held)
            json_array_append_new(
                classes,
                json_pack("{s:o, s:I, s:I, s:I}", "size",
                          use->size ? json_integer(use->size) : json_null(), "blocks",
                          (json_int_t)tally_at_peak(&use->blocks, record->peaks), "requested_bytes",
                          (json_int_t)tally_at_peak(&use->requested_bytes, record->peaks),
                          "held_bytes", held));
    }
    return classes;
}

static void add_figures(json_t *process, const Reading *reading) {
    const Record *record = reading->record;
    uint64_t live_blocks = 0;
    for (size_t size_class = 0; size_class < TN_HEAP_CLASSES; size_class++)
        live_blocks += record->classes[size_class].blocks.now;
    json_object_set_new(process, "exited", json_boolean(record->finished && !record->stopped_by));
    if (record->stopped_by)
        set_number(process, "stopped_by", record->stopped_by);
    set_number(process, "allocations", record->allocations);
    set_number(process, "allocated_bytes", record->allocated_bytes);
    set_number(process, "peak_bytes", record->peak_bytes);
    set_number(process, "live_bytes", record->live_bytes);
    set_number(process, "live_blocks", live_blocks);
    if (record->threads) {
        set_number(process, "threads", record->threads);
        set_number(process, "main_stack_bytes", record->main_stack_bytes);
        set_number(process, "thread_stack_bytes", record->thread_stack_bytes);
    }
    json_object_set_new(process, "unreachable", unreachable_memory(reading));
    if (reading->scope->descriptors)
        json_object_set_new(process, "left_open", left_open(reading));
    if (record->open_count > MOST_OPEN_FILES)
        set_number(process, "more_left_open", record->open_count - MOST_OPEN_FILES);
    /* Naming a stack reads its modules' debug information, which a clean test need not wait for. */
    if (reading->scope->peaks)
        json_object_set_new(process, "peak_stacks", peak_stacks(reading));
    json_object_set_new(process, "size_classes", size_classes(record));
}

static json_t *process_json(const Reading *reading) {
    const Record *record = reading->record;
    json_t *process = json_pack("{s:i, s:o, s:b}", "process", record->process, "program",
                                symbols_json_text(record->program), "forked", record->forked);
    if (record->fault.happened)
        json_object_set_new(process, "fault",
                            json_pack("{s:o, s:o, s:o}", "detected",
                                      stack_of(reading, record->fault.detected_at), "freed",
                                      stack_of(reading, record->fault.freed_at), "allocated",
                                      stack_of(reading, record->fault.allocated_at)));
    if (reading->scope->leaks)
        add_figures(process, reading);
    return process;
}

/* The command's own process, then the others by what they lost, then by their peak. */
static int by_interest(const void *a, const void *b, void *command) {
    json_int_t keys[2][3];
    const json_t *processes[] = {*(json_t *const *)a, *(json_t *const *)b};
    for (int side = 0; side < 2; side++) {
        const json_t *process = processes[side];
        keys[side][0] =
            json_integer_value(json_object_get(process, "process")) == *(pid_t *)command;
        keys[side][1] =
            json_integer_value(json_object_get(json_object_get(process, "unreachable"), "bytes"));
        keys[side][2] = json_integer_value(json_object_get(process, "peak_bytes"));
    }
    for (int key = 0; key < 3; key++)
        if (keys[0][key] != keys[1][key])
            return keys[0][key] > keys[1][key] ? -1 : 1;
    return 0;
}

json_t *summary_collect(const char *folder, const RunOutcome *outcome, const SummaryScope *scope) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    Reading reading = {.symbols = symbols_new(), .scope = scope};
    int unreadable = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *contents = NULL;
        size_t size = 0;
        g_file_get_contents(path, &contents, &size, NULL);
        g_unlink(path);
        reading.record = (const Record *)contents;
        if (!is_sound(reading.record, size))
            unreadable++;
        else if (scope->leaks || reading.record->fault.happened)
            g_ptr_array_add(found, process_json(&reading));
    }
    g_rmdir(folder);
    symbols_free(reading.symbols);

    pid_t command = outcome->process;
    g_ptr_array_sort_with_data(found, by_interest, &command);
    json_t *processes = json_array();
    for (size_t index = 0; index < found->len; index++)
        json_array_append_new(processes, found->pdata[index]);
    bool exited = WIFEXITED(outcome->status);
    return json_pack("{s:i, s:i, s:I, s:I, s:I, s:i, s:o}", "version", SUMMARY_VERSION,
                     exited ? "exit_status" : "signal",
                     exited ? WEXITSTATUS(outcome->status) : WTERMSIG(outcome->status),
                     "minor_page_faults", (json_int_t)outcome->usage.ru_minflt, "major_page_faults",
                     (json_int_t)outcome->usage.ru_majflt, "peak_resident_bytes",
                     (json_int_t)outcome->usage.ru_maxrss * 1024, "unreadable_records", unreadable,
                     "processes", processes);
}
