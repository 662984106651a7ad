/* Trial deletion.
 *
 * Take away every count that one value in the range holds on another. A value with a count left is
 * held from outside, so it and all it reaches are alive, and their links are counted again. The
 * rest is garbage. No user code runs while counts are short.
 */
#include "collect.h"

#include "../heap/blocks.h"
#include "links.h"
#include "report.h"

enum {
    LOOKAHEAD = 256,            /* how far ahead of a pass its values are fetched */
    IN_FLIGHT = 32,             /* and how far ahead the targets of their links are */
    FITS_THE_CACHE = 16 * 1024, /* values */
    NEARBY = 64 * 1024,         /* bytes */
    SAMPLES = 64,
};

/* Each pass works on a copy in a local, so that the compiler can keep it in registers. */
typedef struct {
    size_t first, count; /* the range, as slots */
    RcHeader **slots;
    Runs *waiting;
    Headers *found;       /* two lists, for what a pass has yet to deal with */
    uint32_t type_number; /* of the last value visited, since neighbours tend to be alike */
    uint64_t counted_words;
    size_t emptied; /* values that nothing outside the range holds */
    size_t suspects;
    bool has_drops; /* some value's drop does more than release its links */
    bool scattered;
    bool has_exits; /* some link leaves the range */
} Trial;

static inline bool in_range(const Trial *trial, const RcHeader *header) {
    return header->slot - trial->first < trial->count;
}

TN_ALWAYS_INLINE_ void recount(void *context, Link *link) {
    RcHeader *target = link_target(link);
    if (in_range(context, target))
        target->strong++;
}

TN_ALWAYS_INLINE_ void recount_and_reach(void *context, Link *link) {
    Trial *trial = context;
    RcHeader *target = link_target(link);
    if (!in_range(trial, target))
        return;
    target->strong++;
    if (target->flags & RC_SUSPECT) {
        target->flags &= ~RC_SUSPECT;
        trial->suspects--;
        tn_vec_push(trial->found, target);
    }
}

/* Whether `counted_words`, which this sets, tells of all the value's links. Such values have loops
 * of their own, which make no call and so keep everything in registers. */
TN_ALWAYS_INLINE_ bool is_regular(Trial *trial, const RcHeader *header) {
    if (TN_UNLIKELY_(header->type_number != trial->type_number)) {
        trial->type_number = header->type_number;
        trial->counted_words = rc_plan(header)->counted_words;
        trial->has_drops |= !rc_plan(header)->drops_only_counts;
    }
    return trial->counted_words;
}

TN_ALWAYS_INLINE_ void visit(Trial *trial, RcHeader *header, LinkVisitor *visitor) {
    if (TN_LIKELY_(is_regular(trial, header)))
        links_visit_words(trial->counted_words, header + 1, visitor, trial);
    else
        links_visit(trial->waiting, rc_plan(header), header + 1, visitor, trial);
}

TN_ALWAYS_INLINE_ RcHeader *fetch(const Trial *trial, size_t index) {
    if (index + LOOKAHEAD < trial->count)
        __builtin_prefetch(trial->slots[index + LOOKAHEAD], 1);
    return trial->slots[index];
}

TN_ALWAYS_INLINE_ void fetch_target(void *unused, Link *link) {
    (void)unused;
    __builtin_prefetch(link_target(link), 1);
    __asm__ volatile(""); /* or gcc finds the call to have no effect, and removes it */
}

TN_ALWAYS_INLINE_ void fetch_targets(RcHeader *header) {
    links_visit_words(rc_plan(header)->counted_words, header + 1, fetch_target, NULL);
}

static inline void count_if_far(void *count, Link *link) {
    *(size_t *)count += (uintptr_t)*link - (uintptr_t)link + NEARBY > 2 * (uintptr_t)NEARBY;
}

/* Whether links often lead to memory that a pass has not just touched. It only guides the order of
 * work, so a sample will do. */
static bool is_scattered(const Trial *trial) {
    if (trial->count < FITS_THE_CACHE)
        return false;
    size_t far = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        RcHeader *header = trial->slots[i * (trial->count / SAMPLES)];
        links_visit_words(rc_plan(header)->counted_words, header + 1, count_if_far, &far);
    }
    return far > SAMPLES / 8;
}

TN_ALWAYS_INLINE_ void uncount(void *context, Link *link) {
    Trial *trial = context;
    RcHeader *target = link_target(link);
    INVARIANT(!in_range(trial, target) || target->strong);
    if (TN_LIKELY_(in_range(trial, target)))
        trial->emptied += --target->strong == 0;
    else
        trial->has_exits = true;
}

/* Takes the values before `end` for as long as they are regular, and gives where it stopped. */
__attribute__((noinline)) static size_t uncount_regular(Trial *shared, size_t end) {
    Trial trial = *shared;
    for (; end; end--) {
        if (TN_LIKELY_(end > LOOKAHEAD))
            __builtin_prefetch(trial.slots[end - LOOKAHEAD], 1);
        if (TN_UNLIKELY_(trial.scattered) && end > IN_FLIGHT)
            fetch_targets(trial.slots[end - IN_FLIGHT]);
        RcHeader *header = trial.slots[end - 1];
        if (TN_UNLIKELY_(!is_regular(&trial, header)))
            break;
        links_visit_words(trial.counted_words, header + 1, uncount, &trial);
    }
    *shared = trial;
    return end;
}

/* Backwards, so that the next pass starts with what is still in the cache. */
static void take_away_inner_counts(Trial *trial) {
    for (size_t end = trial->count; end;) {
        if (is_regular(trial, trial->slots[end - 1]))
            end = uncount_regular(trial, end);
        else
            visit(trial, trial->slots[--end], uncount);
    }
}

/* Breadth first, so that the cache misses of one level overlap. They must all be started before
 * any branch depends on one. */
__attribute__((noinline)) static size_t clear_suspects(Trial trial) {
    Headers *next = trial.found, *level = next + 1;
    while (next->length) {
        tn_swap(next, level);
        for (size_t i = 0, fetched = 0; i < level->length; i++) {
            for (; fetched < level->length && fetched < i + IN_FLIGHT; fetched++)
                fetch_targets(level->data[fetched]);
            visit(&trial, level->data[i], recount_and_reach);
        }
        level->length = 0;
    }
    return trial.suspects;
}

/* With no suspects: takes values for as long as they are held and regular. Gives where it stopped.
 */
__attribute__((noinline)) static size_t recount_regular(const Trial *shared, size_t index) {
    Trial trial = *shared;
    for (; index < trial.count; index++) {
        if (TN_UNLIKELY_(trial.scattered) && index + IN_FLIGHT < trial.count)
            fetch_targets(trial.slots[index + IN_FLIGHT]);
        RcHeader *header = fetch(&trial, index);
        if (TN_UNLIKELY_(header->strong == 0 || !is_regular(&trial, header)))
            break;
        links_visit_words(trial.counted_words, header + 1, recount, &trial);
    }
    return index;
}

__attribute__((noinline)) static void count_from_outside(Trial *shared) {
    Trial trial = *shared;
    bool suspects_have_drops = false;
    for (size_t i = 0; i < trial.count; i++) {
        RcHeader *header = fetch(&trial, i);
        if (header->strong == 0) {
            header->flags |= RC_SUSPECT;
            trial.suspects++;
            suspects_have_drops |= shared->has_drops && !rc_plan(header)->drops_only_counts;
        } else if (!trial.suspects && is_regular(&trial, header)) {
            i = recount_regular(shared, i) - 1;
        } else {
            visit(&trial, header, recount_and_reach);
            /* Scattered searches wait on memory, so it pays to run them all side by side. */
            if (trial.found->length && !trial.scattered)
                trial.suspects = clear_suspects(trial);
        }
    }
    shared->suspects = clear_suspects(trial);
    shared->has_drops = suspects_have_drops;
}

/* Leaves a count of 0 on exactly the garbage, whose links into the range are still not counted. */
static void find_garbage(Trial *trial) {
    trial->scattered = is_scattered(trial);
    take_away_inner_counts(trial);
    if (trial->emptied == trial->count)
        trial->suspects = trial->count;
    else
        count_from_outside(trial);
    INVARIANT(trial->suspects <= trial->count && !trial->found->length);
}

static Trial begin_trial(Table *table, size_t first, size_t end) {
    return (Trial){first,           end - first,  table->slots.data + first,
                   &table->waiting, table->found, .type_number = PLAN_LIMIT};
}

/* Counts the garbage's links again, and moves it to the end of the range. Gives where it starts. */
static size_t set_garbage_apart(Table *table, Trial *trial) {
    size_t kept = 0;
    for (size_t i = 0; kept < trial->count - trial->suspects && trial->suspects; i++) {
        RcHeader *header = fetch(trial, i);
        if (header->strong && kept++ != i) {
            table_put(table, trial->first + i, trial->slots[kept - 1]);
            table_put(table, trial->first + kept - 1, header);
        }
    }
    for (size_t i = trial->count - trial->suspects; i < trial->count; i++) {
        RcHeader *header = fetch(trial, i);
        header->flags &= ~RC_SUSPECT;
        visit(trial, header, recount);
    }
    return trial->first + trial->count - trial->suspects;
}

/* Runs a trial over a range with no gaps, and gives the slot where its garbage now starts. */
static size_t partition(Table *table, size_t first, size_t end) {
    Trial trial = begin_trial(table, first, end);
    find_garbage(&trial);
    return set_garbage_apart(table, &trial);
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
    Trial trial = begin_trial(table, first, end);
    for (size_t i = 0; i < trial.count; i++)
        visit(&trial, fetch(&trial, i), cut);
    for (size_t slot = first; slot < end; slot++) {
        RcHeader *header = table->slots.data[slot];
        header->strong = 0;
        tn_rc_destroy_(header + 1);
    }
}

static inline void keep_if_outside(void *context, Link *link) {
    Trial *trial = context;
    if (!in_range(trial, link_target(link)))
        tn_vec_push(trial->found, link_target(link));
}

static inline bool is_spent(const RcHeader *header) {
    return header->strong == 0 && header->weak == 1;
}

/* Frees a spent value and some that follow it, if they are spent and of its class. Gives how many.
 */
static size_t free_run(const Trial *trial, size_t first) {
    size_t size_class = trial->slots[first]->size_class, end = first + 1;
    for (size_t limit = smaller(trial->count, first + LOOKAHEAD); end < limit; end++) {
        const RcHeader *header = fetch(trial, end);
        if (!is_spent(header) || header->size_class != size_class)
            break;
    }
    tn_blocks_free_all(size_class, (const AnyBlock *)trial->slots + first, end - first);
    return end - first;
}

/* Garbage that holds nothing but links needs no drops and cannot be revived. Its links into the
 * range are uncounted already, so only those that leave the range must be released. */
__attribute__((noinline)) static void destroy_plain(Table *table, Trial trial) {
    for (size_t i = 0; trial.has_exits && i < trial.count; i++)
        if (fetch(&trial, i)->strong == 0)
            visit(&trial, trial.slots[i], keep_if_outside);
    size_t kept = trial.first;
    for (size_t i = 0; i < trial.count; i++) {
        RcHeader *header = fetch(&trial, i);
        if (header->strong)
            table_put(table, kept++, header);
        else if (is_spent(header) && header->size_class)
            i += free_run(&trial, i) - 1;
        else
            rc_release_block(header);
    }
    table->young = table->slots.length = kept;
    tn_each(outside, *trial.found)
        tn_rc_release_(*outside + 1);
    trial.found->length = 0;
}

size_t tn_collect_from(Table *table, size_t first) {
    tn_table_pack(table, first);
    size_t end = table->young = table->slots.length;
    Trial trial = begin_trial(table, first, end);
    find_garbage(&trial);
    size_t freed = trial.suspects;
    if (freed && !trial.has_drops && !table->reporting) {
        destroy_plain(table, trial);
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
    table->statistics.freed += freed;
    return freed;
}

size_t tn_collect_report_only(Table *table, FILE *out) {
    tn_table_pack(table, 1);
    return tn_report_cycles(table, partition(table, 1, table->slots.length), out);
}
