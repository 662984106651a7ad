#include "report/listing.h"

/* The strings of a report are interned. */
char *listing_fault_key(const Finding *finding) {
    bool has_origin = finding->origin.file != NULL;
    Location at = has_origin ? finding->origin : finding->where;
    return g_strdup_printf("%p %p %p %p %d %p %u %u", finding->kind, finding->where.file,
                           finding->function,
                           has_origin && finding->object ? finding->object : finding->message,
                           has_origin, at.file, at.line, at.column);
}

static bool has_answer(const Finding *finding, void *context G_GNUC_UNUSED) {
    return finding->answer != ANSWER_NONE;
}

static size_t count_faults(const Report *report, Answer answer) {
    g_autoptr(GHashTable) faults = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < report->findings->len; i++)
        if (report_finding_at(report, i)->answer == answer)
            g_hash_table_add(faults, listing_fault_key(report_finding_at(report, i)));
    return g_hash_table_size(faults);
}

void listing_set_aside(Report *report) {
    report->suppressed_count += count_faults(report, ANSWER_COMMENT);
    report->old_count += count_faults(report, ANSWER_OLD);
    report_drop_findings(report, has_answer, NULL);
}

static int compare_exits(const void *left, const void *right) {
    const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
    if (a->tier != b->tier)
        return a->tier < b->tier ? -1 : 1;
    return location_compare(a->where, b->where) ?: jump_compare(a, b);
}

/* Fault key -> GPtrArray of its exits. */
static GHashTable *exits_by_fault(Report *report) {
    GHashTable *faults =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < report->findings->len; i++) {
        Finding *finding = report_row(report, i);
        g_autofree char *key = listing_fault_key(finding);
        GPtrArray *exits = g_hash_table_lookup(faults, key);
        if (!exits)
            g_hash_table_insert(faults, g_steal_pointer(&key), exits = g_ptr_array_new());
        g_ptr_array_add(exits, finding);
    }
    return faults;
}

static bool is_first_at(GHashTable *places, Location where) {
    return g_hash_table_add(places, g_strdup_printf("%u %u", where.line, where.column));
}

/* Moves the other exits into the first, and leaves their rows empty. */
static void gather(GPtrArray *exits, const bool is_listed[TIER_COUNT]) {
    Finding *leader = exits->pdata[0], *others = g_new(Finding, exits->len - 1);
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    is_first_at(places, leader->where);
    leader->other_exits = others;
    for (guint i = 1; i < exits->len; i++) {
        Finding *other = exits->pdata[i];
        if (!is_listed[other->tier]) {
            finding_clear(other);
        } else {
            finding_add_affected(leader, other);
            if (is_first_at(places, other->where))
                others[leader->other_exit_count++] = *other;
            else
                g_array_append_val(jumps, *other);
        }
        *other = (Finding){0};
    }
    for (; leader->jump_count < jumps->len; leader->jump_count++)
        others[leader->other_exit_count++] = g_array_index(jumps, Finding, leader->jump_count);
    finding_settle_affected(leader);
}

static bool is_empty(const Finding *finding, void *context G_GNUC_UNUSED) {
    return !finding->kind;
}

static bool has_tier(const Finding *finding, void *tier) {
    return finding->tier == *(Tier *)tier;
}

void listing_group(Report *report, const bool is_listed[TIER_COUNT]) {
    g_autoptr(GHashTable) faults = exits_by_fault(report);
    GHashTableIter each;
    g_hash_table_iter_init(&each, faults);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        GPtrArray *exits = value;
        g_ptr_array_sort(exits, compare_exits);
        /* With --doubtful alone, a doubtful exit is shown though its fault has a minor one. */
        for (guint i = 0; i < exits->len && !is_listed[((Finding *)exits->pdata[0])->tier]; i++)
            if (is_listed[((Finding *)exits->pdata[i])->tier])
                g_ptr_array_insert(exits, 0, g_ptr_array_steal_index(exits, i));
        gather(exits, is_listed);
    }
    report_drop_findings(report, is_empty, NULL);
    for (Tier tier = TIER_DEFAULT; tier <= TIER_DOUBTFUL; tier++)
        if (!is_listed[tier])
            report->unlisted_counts[tier] = report_drop_findings(report, has_tier, &tier);
}
