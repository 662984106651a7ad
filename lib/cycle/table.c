/* Tracking, and the policy of when to collect which generations.
 *
 * The old generation is examined only once it has grown by half, so building a large live graph
 * takes linear time.
 */
#include "table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "collect.h"

enum { DEFAULT_THRESHOLD = 2000, YOUNG_PER_MIDDLE = 10 };

typedef enum { YOUNG, MIDDLE, FULL } Depth;

__thread Table *tn_cycle_table;
static pthread_key_t exit_key;

static void plan_attention(Table *table) {
    size_t due = table->threshold ? table->young + table->threshold : 2 * table->slots.length + 64;
    table->next_attention = due < UINT32_MAX ? due : UINT32_MAX;
}

/* A drop in progress may have left its value half gone. */
static bool may_collect(const Table *table) {
    return !table->collecting && tn_drop_depth_ == 0;
}

static size_t collect(Table *table, Depth depth) {
    size_t first = depth == YOUNG ? table->young : depth == MIDDLE ? table->middle : 1;
    table->collecting = true;
    size_t freed = tn_collect_from(table, first);
    table->collecting = false;
    table->statistics.collections[depth]++;
    table->young_since_middle = depth == YOUNG ? table->young_since_middle + 1 : 0;
    if (depth != YOUNG)
        table->middle = table->young;
    if (depth == FULL)
        table->old_after_full = table->middle;
    plan_attention(table);
    return freed;
}

static Depth depth_due(const Table *table) {
    if (table->young_since_middle < YOUNG_PER_MIDDLE)
        return YOUNG;
    return table->middle > table->old_after_full + table->old_after_full / 2 ? FULL : MIDDLE;
}

/* What survives its thread is no longer tracked, and so may be dropped by another. */
static void end_thread(void *state) {
    Table *table = state;
    if (table->threshold && may_collect(table))
        collect(table, FULL);
    tn_each(header, table->slots) {
        if (*header)
            (*header)->slot = 0;
    }
    LIST_FREE(&table->slots);
    LIST_FREE(&table->waiting);
    LIST_FREE(&table->found[0]);
    LIST_FREE(&table->found[1]);
    tn_free(table);
    tn_cycle_table = NULL;
}

static bool reporting_is_asked_for(void) {
    const char *mode = secure_getenv("TENURE_CYCLES");
    return mode && strcmp(mode, "report") == 0;
}

static void report_at_exit(void) {
    tn_cycles_report(stderr);
}

static void prepare_process(void) {
    if (pthread_key_create(&exit_key, end_thread) != 0)
        tn_panic("no thread key is left for the cycle collector");
    if (reporting_is_asked_for())
        atexit(report_at_exit);
}

static Table *try_get_table(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (tn_cycle_table)
        return tn_cycle_table;
    pthread_once(&once, prepare_process);
    Table *table = tn_try_alloc(sizeof *table, _Alignof(Table));
    if (!table)
        return NULL;
    *table = (Table){.middle = 1,
                     .young = 1,
                     .threshold = DEFAULT_THRESHOLD,
                     .reporting = reporting_is_asked_for()};
    if (!tn_vec_try_push(&table->slots, NULL)) {
        tn_free(table);
        return NULL;
    }
    plan_attention(table);
    pthread_setspecific(exit_key, table);
    return tn_cycle_table = table;
}

Table *tn_table_get(void) {
    return tn_heap_or_abort(try_get_table(), sizeof(Table));
}

void tn_table_pack(Table *table, size_t first) {
    if (!table->young_gaps && (!table->older_gaps || first == table->young))
        return;
    size_t kept = first, middle = table->middle, young = table->young;
    for (size_t slot = first; slot < table->slots.length; slot++) {
        RcHeader *header = table->slots.data[slot];
        if (!header) {
            table->middle -= slot < middle;
            table->young -= slot < young;
        } else if (kept++ != slot) {
            table_put(table, kept - 1, header);
        }
    }
    table->slots.length = kept;
    table->young_gaps = 0;
    table->older_gaps -= young - table->young;
}

static void attend(Table *table) {
    if (!may_collect(table))
        return;
    size_t young = table->slots.length - table->young - table->young_gaps;
    if (table->threshold && young > table->threshold / 2) {
        collect(table, depth_due(table));
    } else {
        tn_table_pack(table, table->threshold ? table->young : 1);
        plan_attention(table);
    }
}

/* With no memory for the table the value goes untracked: still counted, but never collected. */
__attribute__((noinline)) static void track_slowly(RcHeader *header) {
    Table *table = try_get_table();
    if (!table)
        return;
    if (table->slots.length >= table->next_attention)
        attend(table);
    if (table->slots.length < UINT32_MAX && tn_vec_try_reserve(&table->slots, 1))
        table_put(table, table->slots.length++, header);
}

void tn_rc_track_(void *value) {
    Table *table = tn_cycle_table;
    if (TN_LIKELY_(table && table->slots.length < table->next_attention &&
                   table->slots.length < table->slots.capacity))
        table_put(table, table->slots.length++, tn_rc_header_of_(value));
    else
        track_slowly(tn_rc_header_of_(value));
}

size_t tn_cycles_collect(void) {
    Table *table = tn_cycle_table;
    return table && may_collect(table) ? collect(table, FULL) : 0;
}

size_t tn_cycles_report(FILE *out) {
    Table *table = tn_cycle_table;
    return table && may_collect(table) ? tn_collect_report_only(table, out) : 0;
}

size_t tn_cycles_set_threshold(size_t count) {
    Table *table = tn_table_get();
    size_t before = table->threshold;
    table->threshold = count < UINT32_MAX ? count : UINT32_MAX;
    plan_attention(table);
    return before;
}

tn_cycles_statistics tn_cycles_stats(void) {
    Table *table = tn_table_get();
    tn_cycles_statistics statistics = table->statistics;
    statistics.tracked = table->slots.length - 1 - table->young_gaps - table->older_gaps;
    return statistics;
}
