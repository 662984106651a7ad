/* Drops that are too deep for the stack.
 *
 * Where no drop function of the user's can run, nothing can tell in which order the parts go. Each
 * owner is then freed at once, and only what lies at the depth limit waits, in a queue on the
 * stack.
 *
 * Otherwise the drop is put off, and from then on so is every drop and free on the way back out, in
 * order, until the outermost leave runs them. That takes a step for each owner on the way down, and
 * the owners have no room for it, as a drop function may read them. Without memory for a step, the
 * drop goes on down the stack instead: it never fails for want of memory.
 */
#include "drop.h"

#include "list.h"

typedef struct {
    tn_dropper step;
    void *object;
} Step;

/* Added to the depth while steps wait, which puts it above the limit for everyone. */
enum { PUTTING_OFF = 1 << 30 };

enum { QUEUE_ROOM = 256, MAX_QUEUES = 8, MAX_TYPES = 128 };

__thread unsigned tn_drop_depth_;
static __thread LIST(Step) steps __attribute__((tls_model("initial-exec")));
/* The steps below this one wait for the one that is running. */
static __thread size_t settled __attribute__((tls_model("initial-exec")));

static void reverse_from(size_t first) {
    for (size_t last = steps.length; first + 1 < last; first++, last--)
        tn_swap(&steps.data[first], &steps.data[last - 1]);
}

/* Runs the steps that are not settled. They arrive in the order they are to run, and those that a
 * step adds come before all older ones: so each new batch is reversed onto a stack. */
static void run_steps(void) {
    size_t floor = settled;
    while (steps.length > floor) {
        reverse_from(settled);
        Step next = tn_vec_pop(&steps);
        settled = steps.length;
        tn_drop_depth_ = 1;
        next.step(next.object);
    }
}

/* Runs what was put off so far, then this step and all that it puts off. */
static void run_at_once(tn_dropper step, void *object) {
    unsigned depth = tn_drop_depth_;
    run_steps();
    tn_drop_depth_ = 1;
    step(object);
    run_steps();
    tn_drop_depth_ = depth;
}

void tn_drop_later_(tn_dropper step, void *object) {
    if (tn_vec_try_push(&steps, (Step){step, object}))
        tn_drop_depth_ |= PUTTING_OFF;
    else
        run_at_once(step, object);
    if (tn_drop_depth_ & ~PUTTING_OFF)
        return;
    run_steps();
    tn_drop_depth_ = 0;
    LIST_FREE(&steps);
}

/* A single value with the function that drops it, or else an array. */
typedef struct {
    tn_dropper retry;
    void *object;
    const tn_type *type;
    size_t length;
} Deletion;

static void run_deletion(Deletion deletion) {
    if (deletion.retry)
        deletion.retry(deletion.object);
    else
        tn_array_delete_(deletion.type, deletion.object, deletion.length);
}

/* First in, first out: the side branches of a spine are then done before it goes on. */
typedef struct {
    Deletion *ring;
    size_t room, first, length;
    unsigned number; /* among those on the stack, from 1 */
    bool is_on_heap;
} Queue;

static __thread Queue *queue __attribute__((tls_model("initial-exec")));

/* What finds its queue full gets a new one, further down the stack. Only the last of MAX_QUEUES
 * grows instead, if there is memory for that. */
static bool try_enqueue(Deletion deletion) {
    if (queue->length == queue->room) {
        Deletion *larger =
            queue->number < MAX_QUEUES
                ? NULL
                : tn_try_realloc(NULL, 2 * queue->room * sizeof *larger, _Alignof(Deletion));
        if (!larger)
            return false;
        for (size_t i = 0; i < queue->length; i++)
            larger[i] = queue->ring[(queue->first + i) & (queue->room - 1)];
        if (queue->is_on_heap)
            tn_free(queue->ring);
        *queue = (Queue){larger, 2 * queue->room, 0, queue->length, queue->number, true};
    }
    queue->ring[(queue->first + queue->length++) & (queue->room - 1)] = deletion;
    return true;
}

__attribute__((noinline)) static void delete_in_any_order(Deletion first) {
    Deletion ring[QUEUE_ROOM];
    Queue mine = {ring, QUEUE_ROOM, 0, 1, queue ? queue->number + 1 : 1, false}, *outer = queue;
    unsigned depth = tn_drop_depth_;
    ring[0] = first;
    for (queue = &mine; mine.length;) {
        mine.length--;
        tn_drop_depth_ = 1;
        run_deletion(mine.ring[mine.first++ & (mine.room - 1)]);
    }
    if (mine.is_on_heap)
        tn_free(mine.ring);
    queue = outer;
    tn_drop_depth_ = depth;
}

typedef struct {
    const tn_type *all[MAX_TYPES];
    size_t count;
} Types;

/* False when there is no room. */
static bool add_type(Types *types, const tn_type *type) {
    for (size_t i = 0; i < types->count; i++)
        if (types->all[i] == type)
            return true;
    if (types->count == MAX_TYPES)
        return false;
    types->all[types->count++] = type;
    return true;
}

__attribute__((noinline)) static bool may_run_users_drop(const tn_type *root) {
    Types reached = {{root}, 1};
    for (size_t next = 0; next < reached.count; next++) {
        const tn_type *type = reached.all[next];
        if (type->traits & TN_USER_DROP_ || type->kind == TN_KIND_DYN)
            return true;
        if (type->target && type->kind != TN_KIND_GC && !add_type(&reached, type->target()))
            return true;
        for (size_t i = 0; i < type->field_count; i++)
            if (!add_type(&reached, type->fields[i].type()))
                return true;
    }
    return false;
}

/* False when the order matters. */
static bool delete_unobserved(Deletion deletion) {
    if (!queue && may_run_users_drop(deletion.type))
        return false;
    if (!queue || !try_enqueue(deletion))
        delete_in_any_order(deletion);
    return true;
}

void tn_drop_deep_(tn_dropper retry, void *object, const tn_type *type) {
    if (!delete_unobserved((Deletion){retry, object, type, 0}))
        tn_drop_later_(retry, object);
}

static void run_recorded(void *record) {
    run_deletion(*(Deletion *)record);
}

static void resume_deletion(void *record) {
    Deletion deletion = *(Deletion *)record;
    tn_free(record);
    run_deletion(deletion);
}

void tn_drop_deep_array(const tn_type *element, void *data, size_t length) {
    Deletion deletion = {NULL, data, element, length};
    if (delete_unobserved(deletion))
        return;
    Deletion *record = tn_try_realloc(NULL, sizeof *record, _Alignof(Deletion));
    if (!record) {
        run_at_once(run_recorded, &deletion);
        return;
    }
    *record = deletion;
    tn_drop_later_(resume_deletion, record);
}
