/* A unit comes from the cache or from a worker, and is used where it lies in the answer. */
#include "project/loading.h"

#include <string.h>
#include <sys/stat.h>

#include "base/read_files.h"
#include "ir/pack.h"
#include "project/prefix/plan.h"
#include "project/prefix/precompiled.h"
#include "project/unit_cache.h"
#include "project/workers.h"

typedef struct {
    const LoadOptions *options;
    size_t done, total;
    Workers *workers;
    GPtrArray *unparsed; /* of Slot */
} Run;

/* The sources that share one prefix. */
typedef struct {
    Run *run;
    const GArray *users; /* of PrefixUser */
    guint waiting;
    Precompiled *precompiled;
} Sharing;

typedef struct Slot {
    Run *run;
    const Source *source;
    off_t size;
    Sharing *sharing;
    GString *more_inputs;
    GVariant *answer;
    char *failure;
    Unit unit;
} Slot;

static void count_done(Run *run, const Slot *slot) {
    if (run->options->progress)
        run->options->progress(++run->done, run->total, slot->source->path, run->options->data);
}

static void add_lowering(Slot *slot, GVariant *details);

static void take_unit(GVariant *answer, const char *failure, void *data) {
    Slot *slot = data;
    Sharing *sharing = g_steal_pointer(&slot->sharing);
    if (sharing && !--sharing->waiting)
        g_clear_pointer(&sharing->precompiled, precompiled_free);
    if (sharing && !answer) { /* the prefix may be to blame */
        add_lowering(slot, NULL);
        return;
    }
    slot->answer = answer ? g_variant_ref(answer) : NULL;
    slot->failure = g_strdup(failure);
    count_done(slot->run, slot);
}

/* A large file that started last would leave the other cores idle. */
static void add_lowering(Slot *slot, GVariant *details) {
    workers_add(slot->run->workers,
                (Job){"lower", slot->source, details, LOWERED_TYPE, take_unit, slot, slot->size});
}

static Slot *slot_of(const Sharing *sharing, guint user) {
    return sharing->run->unparsed->pdata[g_array_index(sharing->users, PrefixUser, user).source];
}

static void take_prefix(GVariant *answer, G_GNUC_UNUSED const char *failure, void *data) {
    Sharing *sharing = data;
    Precompiled *precompiled = sharing->precompiled = answer ? precompiled_open(answer) : NULL;
    for (guint i = 0; i < sharing->users->len; i++) {
        Slot *slot = slot_of(sharing, i);
        const Step *last = g_array_index(sharing->users, PrefixUser, i).last;
        add_lowering(slot, precompiled
                               ? precompiled_use(precompiled, slot->source, last, slot->more_inputs)
                               : NULL);
    }
}

static void parse_all(Run *run, GHashTable *substitutes) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (guint i = 0; i < run->unparsed->len; i++) {
        Slot *slot = run->unparsed->pdata[i];
        struct stat status;
        slot->size = stat(slot->source->path, &status) == 0 ? status.st_size : 0;
        slot->more_inputs = g_string_new(NULL);
        if (!substitutes) /* prefixes are found in the files on disk */
            g_ptr_array_add(sources, (Source *)slot->source);
    }
    run->workers = workers_new(run->options->jobs, substitutes);
    g_auto(Plan) plan = plan_make(sources);
    g_autofree Sharing *sharings = g_new(Sharing, plan.prefixes->len);
    for (guint i = 0; i < plan.prefixes->len; i++) {
        const GArray *users = plan.prefixes->pdata[i];
        sharings[i] = (Sharing){.run = run, .users = users, .waiting = users->len};
        for (guint user = 0; user < users->len; user++)
            slot_of(&sharings[i], user)->sharing = &sharings[i];
        GVariant *text = precompiled_request(g_array_index(users, PrefixUser, 0).last);
        workers_add(run->workers, (Job){"precompile", slot_of(&sharings[i], 0)->source, text,
                                        PRECOMPILED_TYPE, take_prefix, &sharings[i], INT64_MAX});
    }
    for (guint i = 0; i < run->unparsed->len; i++)
        if (!((Slot *)run->unparsed->pdata[i])->sharing)
            add_lowering(run->unparsed->pdata[i], NULL);
    workers_finish(run->workers);
}

static void note_inputs(const Slot *slot, const GString *more_inputs) {
    read_files_note(slot->source->path);
    inputs_note_read(more_inputs->str, more_inputs->len);
    if (!slot->answer)
        return;
    g_autoptr(GVariant) inputs = g_variant_get_child_value(slot->answer, LOWERED_INPUTS);
    inputs_note_read(g_variant_get_data(inputs), g_variant_get_size(inputs));
}

static void get_answers(Loading *loading, GHashTable *substitutes, const LoadOptions *options) {
    g_autoptr(UnitCache) cache = options->use_cache ? unit_cache_open(substitutes) : NULL;
    g_autoptr(GPtrArray) unparsed = g_ptr_array_new();
    Run run = {.options = options, .total = loading->slot_count, .unparsed = unparsed};
    for (Slot *slot = loading->slots; slot < loading->slots + loading->slot_count; slot++) {
        slot->run = &run;
        slot->answer = cache ? unit_cache_get(cache, slot->source) : NULL;
        if (slot->answer)
            count_done(&run, slot);
        else
            g_ptr_array_add(unparsed, slot);
    }
    if (cache && unparsed->len)
        unit_cache_start_parsing(cache);
    parse_all(&run, substitutes);
    for (guint i = 0; i < unparsed->len; i++) {
        Slot *slot = unparsed->pdata[i];
        g_autoptr(GString) more_inputs = g_steal_pointer(&slot->more_inputs);
        note_inputs(slot, more_inputs);
        if (cache && slot->answer)
            unit_cache_put(cache, slot->source, slot->answer, more_inputs);
    }
}

static void read_answer(Loading *loading, Slot *slot, Listing *listing, bool needs_key) {
    Problem problem = {.source = slot->source->path, .cause = slot->failure, .is_lost = true};
    if (!slot->answer) {
        listing_complain(listing, problem);
        return;
    }
    g_autoptr(GVariant) packed = g_variant_get_child_value(slot->answer, LOWERED_UNIT);
    g_autoptr(GVariant) errors = g_variant_get_child_value(slot->answer, LOWERED_ERRORS);
    const void *bytes = g_variant_get_data(packed);
    problem.is_lost = !unit_unpack(bytes, g_variant_get_size(packed), &slot->unit);
    for (size_t i = 0; i < g_variant_n_children(errors); i++) {
        g_variant_get_child(errors, i, "(^&ayuu^&ay)", &problem.file, &problem.line,
                            &problem.column, &problem.cause);
        listing_complain(listing, problem);
    }
    if (problem.is_lost)
        return;
    size_t at = loading->result.unit_count++;
    loading->units[at] = &slot->unit;
    if (needs_key)
        loading->keys[at] = cache_key_add((CacheKey){0}, bytes, g_variant_get_size(packed));
}

static int by_source(gconstpointer a, gconstpointer b) {
    return strcmp(((const Problem *)a)->source, ((const Problem *)b)->source);
}

void loading_run(Loading *loading, Listing *listing, GHashTable *substitutes,
                 const LoadOptions *options) {
    size_t count = loading->slot_count = listing->sources->len;
    loading->slots = g_new0(Slot, count);
    for (size_t i = 0; i < count; i++)
        loading->slots[i].source = listing->sources->pdata[i];
    get_answers(loading, substitutes && g_hash_table_size(substitutes) ? substitutes : NULL,
                options);

    LoadedProject *result = &loading->result;
    result->units = loading->units = g_new(const Unit *, count);
    result->unit_keys = loading->keys = options->use_cache ? g_new(CacheKey, count) : NULL;
    for (size_t i = 0; i < count; i++)
        read_answer(loading, &loading->slots[i], listing, options->use_cache);
    g_array_sort(listing->problems, by_source);
    result->problems = (const Problem *)listing->problems->data;
    result->problem_count = listing->problems->len;
}

void loading_clear(Loading *loading) {
    for (size_t i = 0; i < loading->slot_count; i++) {
        g_clear_pointer(&loading->slots[i].answer, g_variant_unref);
        g_free(loading->slots[i].failure);
    }
    g_free(loading->slots);
    g_free(loading->units);
    g_free(loading->keys);
}
