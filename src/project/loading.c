/* A unit is used where it lies in the worker's answer. */
#include "project/loading.h"

#include <string.h>
#include <sys/stat.h>

#include "ir/pack.h"
#include "project/workers.h"

typedef struct {
    const LoadOptions *options;
    size_t done, total;
} Run;

typedef struct Slot {
    Run *run;
    const Source *source;
    off_t size;
    GVariant *answer;
    char *failure;
    Unit unit;
} Slot;

static void take_answer(GVariant *answer, const char *failure, void *data) {
    Slot *slot = data;
    Run *run = slot->run;
    slot->answer = answer ? g_variant_ref(answer) : NULL;
    slot->failure = g_strdup(failure);
    if (run->options->progress)
        run->options->progress(++run->done, run->total, slot->source->path, run->options->data);
}

static int largest_first(gconstpointer a, gconstpointer b) {
    off_t first = (*(Slot *const *)a)->size, second = (*(Slot *const *)b)->size;
    return (first < second) - (first > second);
}

/* False when it has no unit. */
static bool read_answer(Slot *slot, Listing *listing) {
    Problem problem = {.source = slot->source->path, .cause = slot->failure, .is_lost = true};
    if (!slot->answer) {
        listing_complain(listing, problem);
        return false;
    }
    g_autoptr(GVariant) packed = g_variant_get_child_value(slot->answer, 0);
    g_autoptr(GVariant) errors = g_variant_get_child_value(slot->answer, 1);
    problem.is_lost =
        !unit_unpack(g_variant_get_data(packed), g_variant_get_size(packed), &slot->unit);
    for (size_t i = 0; i < g_variant_n_children(errors); i++) {
        g_variant_get_child(errors, i, "(^&ayuu^&ay)", &problem.file, &problem.line,
                            &problem.column, &problem.cause);
        listing_complain(listing, problem);
    }
    return !problem.is_lost;
}

static int by_source(gconstpointer a, gconstpointer b) {
    return strcmp(((const Problem *)a)->source, ((const Problem *)b)->source);
}

void loading_run(Loading *loading, Listing *listing, GHashTable *substitutes,
                 const LoadOptions *options) {
    Run run = {.options = options, .total = listing->sources->len};
    loading->slots = g_new0(Slot, run.total);
    loading->slot_count = run.total;
    g_autoptr(GPtrArray) unparsed = g_ptr_array_new();
    for (size_t i = 0; i < run.total; i++) {
        Slot *slot = &loading->slots[i];
        *slot = (Slot){.run = &run, .source = listing->sources->pdata[i]};
        struct stat status;
        slot->size = stat(slot->source->path, &status) == 0 ? status.st_size : 0;
        g_ptr_array_add(unparsed, slot);
    }

    /* A large file that started last would leave the other cores idle. */
    g_ptr_array_sort(unparsed, largest_first);
    Workers *workers = workers_new(options->jobs, substitutes);
    for (guint i = 0; i < unparsed->len; i++) {
        Slot *slot = unparsed->pdata[i];
        workers_add(workers, (Job){"lower", slot->source, NULL, LOWERED_TYPE, take_answer, slot});
    }
    workers_finish(workers);

    LoadedProject *result = &loading->result;
    result->units = loading->units = g_new(const Unit *, run.total);
    for (Slot *slot = loading->slots; slot < loading->slots + run.total; slot++)
        if (read_answer(slot, listing))
            loading->units[result->unit_count++] = &slot->unit;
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
}
