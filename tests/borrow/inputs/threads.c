/* What may cross threads, and for how long. */
#include <stdatomic.h>
#include <tenure.h>

tn_strict;

TN_CELL(int);
TN_MUTEX(tn_vec_t(int));
TN_MUTEX(tn_cell_t(int));
TN_MUTEX(tn_rc_t(int));
TN_VEC(tn_rc_t(int));
TN_NEST(tn_box_t(tn_cell_t(int)));
TN_CLOSURE(Pure, void);
TN_CLOSURE(Impure, void);

void on_number(int *tn_mut number);
void on_count(tn_vec_t(tn_rc_t(int)) *tn_mut counts);
TN_CAPTURE(Pure, int, on_number);
TN_CAPTURE(Impure, tn_vec_t(tn_rc_t(int)), on_count);

#define SEND(T)                                                                                    \
    TN_CHANNEL(T);                                                                                 \
    void TN_JOIN_(send_, T)(const struct tn_sender_t(T) *tn_ref sender, T value) {                 \
        tn_send(T, sender, value);                                                                 \
    }                                                                                              \
    _Static_assert(1, "")

SEND(tn_vec_t(tn_string));
SEND(tn_box_t(tn_cell_t(int)));
SEND(tn_arc_t(tn_mutex_t(tn_cell_t(int))));
SEND(tn_box_dyn_t(Pure));
SEND(tn_vec_t(tn_rc_t(int)));             //~ not-sendable
SEND(tn_arc_t(tn_box_t(tn_cell_t(int)))); //~ not-sendable
SEND(tn_box_t(tn_mutex_t(tn_rc_t(int)))); //~ not-sendable
SEND(tn_box_dyn_t(Impure));               //~ not-sendable
SEND(tn_str);                             //~ borrow-escapes

typedef struct {
    tn_slice_mut_t(int) part;
    const atomic_int *tn_ref done;
} Chunk;
TN_TYPE(Chunk);
TN_THREAD(Chunk);

static void fill(Chunk *tn_mut chunk) {
    tn_each(number, chunk->part)
        *number = 1;
    atomic_fetch_add(tn_atomic(*chunk->done), 1);
}

int divides_the_work(tn_vec_t(int) *tn_mut numbers) {
    atomic_int done = 0;
    {
        tn_scope(scope);
        for (tn_slice_mut_t(int) rest = tn_slice_mut(int, *numbers); rest.length;) {
            tn_halves_t(int) halves = tn_split_at_mut(int, rest, 1);
            tn_scope_spawn(scope, Chunk, fill, (Chunk){halves.left, &done});
            rest = halves.right;
        }
    }
    tn_vec_push(numbers, 1);
    return done;
}

void grows_what_a_thread_has(tn_vec_t(int) *tn_mut numbers) {
    tn_scope(scope);
    tn_scope_spawn(scope, Chunk, fill, (Chunk){tn_slice_mut(int, *numbers)});
    tn_vec_push(numbers, 1); //~ move-while-borrowed
}

void lends_what_ends_first(void) {
    tn_scope(scope);
    atomic_int done = 0;
    tn_scope_spawn(scope, Chunk, fill, (Chunk){.done = &done}); //~ outlives-referent
}

void keep(tn_scope_t *tn_own scope);

void gives_the_scope_away(void) {
    tn_scope(scope);
    keep(tn_move(scope)); //~ unproved
}

void lends_without_a_scope(void) {
    atomic_int done = 0;
    tn_thread(Chunk) thread = tn_spawn(Chunk, fill, (Chunk){.done = &done}); //~ outlives-referent
}

void forgets_a_thread(void) {
    tn_thread(Chunk) thread = tn_spawn(Chunk, fill, (Chunk){0});
    tn_join(Chunk, tn_move(thread));
    tn_spawn(Chunk, fill, (Chunk){0}); //~ leak
}

static tn_mutex_t(tn_vec_t(int)) registry;
static tn_mutex_t(tn_rc_t(int)) bound;

size_t uses_a_global(void) {
    {
        tn_locked(tn_vec_t(int)) all = tn_lock(&registry);
        tn_vec_push(all, 1);
    }
    tn_locked(tn_rc_t(int)) count = tn_lock(&bound); //~ unproved
    return registry.value.length;                    //~ unproved
}

int reads_after_unlocking(const tn_mutex_t(tn_vec_t(int)) *tn_ref mutex) {
    const int *tn_ref first;
    {
        tn_locked(tn_vec_t(int)) all = tn_lock(mutex);
        first = &tn_at(*all, 0); //~ outlives-referent
    }
    return *first;
}
