/* Walks a source's leading directives, and those of the first headers that they name. */
#include "project/prefix/candidates.h"

#include <obstack.h>
#include <string.h>
#include <xxhash.h>

#define obstack_chunk_alloc g_malloc
#define obstack_chunk_free g_free

enum {
    SYSTEM_HEADER_WEIGHT = 32 << 10,
    HEADERS_ENTERED = 2, /* of each file's includes; later ones follow too much that is its own */
    DEEPEST_ENTRY = 3,
    MOST_DIRECTIVES = 256,
    DEEPEST_OPTIONAL = 1,
    DEEPEST_INCLUDE = 200,
};

struct Candidates {
    Headers *headers;
    struct obstack steps;
    bool is_counting; /* the first walk only finds how many sources use each standard header */
    unsigned visit;
    GPtrArray *weighed; /* of Header: those in the prefix so far, marked with `visit` */
    GPtrArray *ends;
};

/* A header that the walk is inside of. */
typedef struct Entry {
    const struct Entry *outer;
    const Header *file;
    unsigned depth;
} Entry;

static size_t weigh(Candidates *all, Header *header, unsigned depth) {
    if (header->visit == all->visit || depth == DEEPEST_INCLUDE)
        return 0;
    header->visit = all->visit;
    g_ptr_array_add(all->weighed, header);
    size_t weight = header->path ? header->size : SYSTEM_HEADER_WEIGHT;
    const GArray *included = headers_included(all->headers, header);
    for (guint i = 0; i < included->len; i++) {
        /* Through the project's optional headers, any header reaches nearly all. */
        Included next = g_array_index(included, Included, i);
        if (!next.is_conditional || !next.header->path || depth < DEEPEST_OPTIONAL)
            weight += weigh(all, next.header, depth + 1);
    }
    return weight;
}

static Step step_for(Candidates *all, const Header *file, const Directive *directive) {
    Step step = {.file = file, .directive = directive, .text = directive->text};
    if (directive->kind == DIRECTIVE_INCLUDE)
        step.found = headers_find(all->headers, file, directive->name);
    if (step.found && step.found->is_beside) { /* the prefix is not in that folder */
        g_autofree char *text = g_strdup_printf("#include \"%s\"", step.found->header->path);
        step.text = obstack_copy0(&all->steps, text, strlen(text));
    }
    return step;
}

static const Step *append(Candidates *all, const Step *before, Step step) {
    step.before = before;
    step.key = before ? before->key : 0;
    step.weight = before ? before->weight : 0;
    if (step.stays)
        step.text = NULL;
    if (step.text)
        step.key = XXH3_64bits_withSeed(step.text, strlen(step.text), step.key);
    if (step.text && step.found && !all->is_counting)
        step.weight += weigh(all, step.found->header, 0);
    return obstack_copy(&all->steps, &step, sizeof step);
}

static void offer(Candidates *all, const Entry *entry, const Step *end) {
    for (; entry; entry = entry->outer)
        if (entry->file->visit == all->visit) /* the prefix includes a file that it is part of */
            return;
    if (end && end->weight)
        g_ptr_array_add(all->ends, (Step *)end);
}

static int most_used_first(gconstpointer first, gconstpointer second) {
    const Step *a = first, *b = second;
    unsigned a_users = a->found->header->users, b_users = b->found->header->users;
    return a_users == b_users ? strcmp(a->text, b->text) : a_users < b_users ? 1 : -1;
}

/* Appends a run of standard headers, in the order that gives most sources the same start. */
static const Step *flush(Candidates *all, const Entry *entry, const Step *last, GArray *run) {
    g_array_sort(run, most_used_first);
    for (guint i = 0; i < run->len; i++) {
        Step step = g_array_index(run, Step, i);
        Header *header = step.found->header;
        if (all->is_counting && header->visit != all->visit) {
            header->visit = all->visit;
            header->users++;
        }
        if (i && g_array_index(run, Step, i - 1).found->header == header)
            step.text = NULL;
        last = append(all, last, step);
        if (i + 1 == run->len || g_array_index(run, Step, i + 1).found->header != header)
            offer(all, entry, last);
    }
    g_array_set_size(run, 0);
    return last;
}

static const Directive *directive_at(const Header *file, guint index) {
    return &g_array_index(file->leading, Directive, index);
}

/* The directive after the one at `index` and its `#endif`, if it needs one; 0 if there is none. */
static guint past_group(const Header *file, guint index) {
    for (int depth = 0; index < MIN(file->leading->len, MOST_DIRECTIVES); index++) {
        DirectiveKind kind = directive_at(file, index)->kind;
        if (kind == DIRECTIVE_ONCE ||
            (!depth && (kind == DIRECTIVE_ELSE || kind == DIRECTIVE_ENDIF)))
            return 0;
        depth += (kind == DIRECTIVE_IF) - (kind == DIRECTIVE_ENDIF);
        if (!depth)
            return index + 1;
    }
    return 0;
}

/* How many directives the header's guard takes; 0 if it has none. */
static guint guard_length(const Header *header) {
    if (header->leading->len && directive_at(header, 0)->kind == DIRECTIVE_ONCE)
        return 1;
    if (header->leading->len < 2)
        return 0;
    const Directive *test = directive_at(header, 0), *flag = directive_at(header, 1);
    return g_str_has_prefix(test->text, "#ifndef ") && flag->kind == DIRECTIVE_FLAG &&
                   g_str_equal(test->name, flag->name)
               ? 2
               : 0;
}

static void walk(Candidates *all, const Entry *entry, guint first, const Step *last, GArray *run);

/* Offers the prefixes that end inside the header that `include` names. */
static void enter(Candidates *all, const Entry *outer, Step include, const Step *last,
                  const GArray *run) {
    const Header *header = include.found->header;
    guint first = guard_length(header);
    for (const Entry *entry = outer; entry; entry = entry->outer)
        if (entry->file == header)
            return;
    if (!first || header->visit == all->visit || outer->depth == DEEPEST_ENTRY)
        return;
    include.stays = true;
    last = append(all, last, include);
    last =
        append(all, last,
               (Step){.file = header, .directive = directive_at(header, first - 1), .stays = true});

    guint weighed = all->weighed->len;
    g_autoptr(GArray) continued = g_array_copy((GArray *)run);
    walk(all, &(Entry){outer, header, outer->depth + 1}, first, last, continued);
    while (all->weighed->len > weighed)
        ((Header *)g_ptr_array_steal_index(all->weighed, all->weighed->len - 1))->visit = 0;
}

static void walk(Candidates *all, const Entry *entry, guint first, const Step *last, GArray *run) {
    const Header *file = entry->file;
    unsigned entered = 0;
    for (guint at = first, next; (next = past_group(file, at)); at = next) {
        Step step = step_for(all, file, directive_at(file, at));
        if (step.found && step.found->header->is_standard) {
            g_array_append_val(run, step);
            continue;
        }
        if (step.found && step.found->header->path && entered++ < HEADERS_ENTERED)
            enter(all, entry, step, last, run);
        last = flush(all, entry, last, run);
        last = append(all, last, step);
        for (at++; at < next; at++)
            last = append(all, last, step_for(all, file, directive_at(file, at)));
        offer(all, entry, last);
    }
    flush(all, entry, last, run);
}

GPtrArray *candidates_of(Candidates *all, Header *source) {
    g_autoptr(GArray) run = g_array_new(false, false, sizeof(Step));
    all->ends = g_ptr_array_new();
    all->visit++;
    g_ptr_array_set_size(all->weighed, 0);
    walk(all, &(Entry){.file = source}, 0, NULL, run);
    return g_steal_pointer(&all->ends);
}

Candidates *candidates_new(Headers *headers, const GPtrArray *sources) {
    Candidates *all = g_new0(Candidates, 1);
    all->headers = headers;
    all->weighed = g_ptr_array_new();
    obstack_init(&all->steps);
    all->is_counting = true;
    for (guint i = 0; i < sources->len; i++) {
        void *mark = obstack_alloc(&all->steps, 1);
        g_ptr_array_unref(candidates_of(all, sources->pdata[i]));
        obstack_free(&all->steps, mark);
    }
    all->is_counting = false;
    return all;
}

void candidates_free(Candidates *all) {
    g_ptr_array_unref(all->weighed);
    obstack_free(&all->steps, NULL);
    g_free(all);
}
