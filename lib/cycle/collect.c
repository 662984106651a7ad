/* Trial deletion.
 *
 * Take away every count that one value in the range holds on another. A value with a count left is
 * held from outside, so it and all it reaches are alive, and their links are counted again. The
 * rest is garbage. No user code runs while counts are short.
 */
#include "collect.h"

#include "links.h"
#include "report.h"

/* How far ahead of a pass its values are fetched. */
enum { LOOKAHEAD = 24 };

typedef struct {
    uint32_t first, count; /* the range, as slots */
    RcHeader **slots;
    Headers reached; /* suspects that turned out to be alive, with links still to be counted */
    Runs waiting;
    size_t suspects;
    bool has_drops; /* some suspect's drop does more than release its links */
} Trial;

static inline bool in_range(const Trial *trial, const RcHeader *header) {
    return header->slot - trial->first < trial->count;
}

static inline void uncount(void *context, Link *link) {
    RcHeader *target = link_target(link);
    if (in_range(context, target))
        target->strong--;
}

static inline void recount(void *context, Link *link) {
    RcHeader *target = link_target(link);
    if (in_range(context, target))
        target->strong++;
}

static inline void recount_and_reach(void *context, Link *link) {
    Trial *trial = context;
    RcHeader *target = link_target(link);
    if (!in_range(trial, target))
        return;
    target->strong++;
    if (target->flags & RC_SUSPECT) {
        target->flags &= ~RC_SUSPECT;
        trial->suspects--;
        tn_vec_push(&trial->reached, target);
    }
}

TN_ALWAYS_INLINE_ void visit(Trial *trial, RcHeader *header, LinkVisitor *visitor) {
    links_visit(&trial->waiting, rc_plan(header), header + 1, visitor, trial);
}

TN_ALWAYS_INLINE_ RcHeader *fetch(const Trial *trial, size_t index) {
    if (index + LOOKAHEAD < trial->count)
        __builtin_prefetch(trial->slots[index + LOOKAHEAD], 1);
    return trial->slots[index];
}

/* Leaves RC_SUSPECT on exactly the garbage, whose links into the range are still not counted. */
static void find_garbage(Trial *trial) {
    for (size_t i = 0; i < trial->count; i++)
        visit(trial, fetch(trial, i), uncount);
    for (size_t i = 0; i < trial->count; i++) {
        RcHeader *header = fetch(trial, i);
        if (header->strong == 0) {
            header->flags |= RC_SUSPECT;
            trial->suspects++;
            trial->has_drops |= !rc_plan(header)->drops_only_counts;
            continue;
        }
        visit(trial, header, recount_and_reach);
        /* First in, first out: the longer a value waits, the more of its fetch is hidden. */
        for (size_t next = 0; next < trial->reached.length; next++)
            visit(trial, trial->reached.data[next], recount_and_reach);
        trial->reached.length = 0;
    }
}

static Trial begin_trial(const Table *table, size_t first, size_t count) {
    return (Trial){(uint32_t)first, (uint32_t)count, .slots = table->slots.data + first};
}

static void end_trial(Trial *trial) {
    LIST_FREE(&trial->reached);
    LIST_FREE(&trial->waiting);
}

/* Counts the garbage's links again, and moves it to the end of the range. Gives where it starts. */
static size_t set_garbage_apart(Table *table, Trial *trial) {
    size_t kept = 0;
    for (size_t i = 0; trial->suspects && i < trial->count; i++) {
        RcHeader *header = fetch(trial, i);
        if (header->flags & RC_SUSPECT) {
            header->flags &= ~RC_SUSPECT;
            visit(trial, header, recount);
        } else if (kept++ != i) {
            table_put(table, trial->first + i, trial->slots[kept - 1]);
            table_put(table, trial->first + kept - 1, header);
        }
    }
    return trial->first + trial->count - trial->suspects;
}

/* Runs a trial over a range with no gaps, and gives the slot where its garbage now starts. */
static size_t partition(Table *table, size_t first, size_t end) {
    Trial trial = begin_trial(table, first, end - first);
    find_garbage(&trial);
    size_t garbage = set_garbage_apart(table, &trial);
    end_trial(&trial);
    return garbage;
}

static inline void cut(void *context, Link *link) {
    if (in_range(context, link_target(link)))
        *link = NULL;
}

/* Adds to the count of every value in a range, so that no drop can free one of them. */
static void hold(Table *table, size_t first, size_t end, int change) {
    for (size_t slot = first; slot < end; slot++)
        table->slots.data[slot]->strong += (uint32_t)change;
}

/* Condemns the garbage, then runs its drop functions while it is all still whole. Those may revive
 * any part, so gives the slot where what is still garbage starts. */
static size_t finalize(Table *table, size_t first, size_t end) {
    Headers pending = {0};
    for (size_t slot = first; slot < end; slot++) {
        RcHeader *header = table->slots.data[slot];
        if (!(header->flags & RC_CONDEMNED) && rc_plan(header)->type->drop)
            tn_vec_push(&pending, header);
        header->flags |= RC_CONDEMNED;
    }
    if (!pending.length)
        return first;
    hold(table, first, end, 1);
    tn_each(header, pending)
        rc_plan(*header)->type->drop(*header + 1);
    LIST_FREE(&pending);
    hold(table, first, end, -1);
    return partition(table, first, end);
}

/* With the links among the garbage cut, nothing that a field's drop does can reach any of it. */
static void destroy(Table *table, size_t first, size_t end) {
    Trial trial = begin_trial(table, first, end - first);
    for (size_t i = 0; i < trial.count; i++)
        visit(&trial, fetch(&trial, i), cut);
    end_trial(&trial);
    for (size_t slot = first; slot < end; slot++) {
        RcHeader *header = table->slots.data[slot];
        header->strong = 0;
        tn_rc_destroy_(header + 1);
    }
}

static inline void keep_if_outside(void *context, Link *link) {
    Trial *trial = context;
    if (!in_range(trial, link_target(link)))
        tn_vec_push(&trial->reached, link_target(link));
}

/* Garbage that holds nothing but links needs no drops and cannot be revived. Its links into the
 * range are uncounted already, so only those that leave the range must be released. */
static void destroy_plain(Table *table, Trial *trial) {
    size_t kept = trial->first;
    for (size_t i = 0; i < trial->count; i++) {
        RcHeader *header = fetch(trial, i);
        if (header->flags & RC_SUSPECT) {
            header->flags = RC_CONDEMNED;
            rc_release_block(header);
        } else {
            table_put(table, kept++, header);
        }
    }
    table->young = table->slots.length = kept;
    tn_each(outside, trial->reached)
        tn_rc_release_(*outside + 1);
}

size_t tn_collect_from(Table *table, size_t first) {
    tn_table_pack(table, first);
    size_t end = table->young = table->slots.length;
    Trial trial = begin_trial(table, first, end - first);
    find_garbage(&trial);
    size_t freed = trial.suspects;
    if (freed && !trial.has_drops && !table->reporting) {
        for (size_t i = 0; i < trial.count; i++)
            if (fetch(&trial, i)->flags & RC_SUSPECT)
                visit(&trial, trial.slots[i], keep_if_outside);
        destroy_plain(table, &trial);
    } else if (freed) {
        size_t garbage = set_garbage_apart(table, &trial);
        if (table->reporting)
            tn_report_cycles(table, garbage, stderr);
        size_t doomed = finalize(table, garbage, end);
        destroy(table, doomed, end);
        tn_table_pack(table, doomed);
        table->statistics.revived += doomed - garbage;
        freed = end - doomed;
    }
    end_trial(&trial);
    table->statistics.freed += freed;
    return freed;
}

size_t tn_collect_report_only(Table *table, FILE *out) {
    tn_table_pack(table, 1);
    return tn_report_cycles(table, partition(table, 1, table->slots.length), out);
}
