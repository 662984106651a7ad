/* Collected pointers stay where the collector looks, and with Rc on their own thread. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tenure.h>

TN_DECLARE(Pair);
struct Pair {
    tn_gc_t(Pair) const left, right;
    int value;
};
TN_TYPE(Pair, NULL, TN_FIELD(tn_gc_t(Pair), left), TN_FIELD(tn_gc_t(Pair), right));

int builds_a_cycle(void) {
    tn_local(tn_gc_owner) heap = tn_gc_open((tn_gc_options){0});
    tn_gc_t(Pair) pair = tn_gc_new(heap, Pair, .left = tn_gc_new(heap, Pair));
    tn_gc_set(heap, pair->right, pair);
    pair->left->value = 1;
    tn_handle(Pair) root = tn_gc_root(heap, Pair, pair);
    tn_gc_collect(heap);
    return tn_gc_get(root)->value;
}

void casts_the_barrier_away(tn_gc_t(Pair) a, tn_gc_t(Pair) b) {
    *(Pair **)&a->left = b; //~ skipped-barrier
}

void hides_the_field(tn_gc_t(Pair) a, tn_gc_t(Pair) b) {
    void **field = (void **)&a->left;
    *field = b; //~ skipped-barrier
}

void copies_a_whole_object(tn_gc_t(Pair) a, tn_gc_t(Pair) b) {
    memcpy(a, b, sizeof *a); //~ skipped-barrier
}

static void *anything;

void keeps_it_in_a_global(tn_gc_t(Pair) a) {
    anything = a; //~ untraced-pointer
}

void keeps_an_interior_pointer(tn_gc_t(Pair) a) {
    anything = &a->value; //~ untraced-pointer
}

struct holder {
    tn_gc_t(Pair) pair;
    tn_handle_t(Pair) root;
};

int keeps_it_on_the_stack(tn_gc_t(Pair) a) {
    struct holder holder = {a, NULL};
    return holder.pair->value;
}

struct holder *keeps_it_in_a_block(tn_gc_t(Pair) a) {
    struct holder *holder = calloc(1, sizeof *holder);
    if (holder)
        holder->pair = a; //~ untraced-pointer
    return holder;
}

struct holder *keeps_a_handle(tn_gc_heap *heap, tn_gc_t(Pair) a) {
    struct holder *holder = calloc(1, sizeof *holder);
    if (holder)
        holder->root = tn_gc_root(heap, Pair, a);
    return holder;
}

void *work(void *argument);

void sends_an_rc(pthread_t *thread) {
    tn_rc(int) count = tn_rc_new(int, 1);
    pthread_create(thread, NULL, work, tn_clone(count)); //~ not-sendable
}

void sends_an_arc(pthread_t *thread) {
    tn_arc(int) count = tn_arc_new(int, 1);
    pthread_create(thread, NULL, work, tn_clone(count));
}

struct job {
    tn_rc_t(int) count;
};

void sends_a_struct_with_an_rc(pthread_t *thread, struct job *job) {
    pthread_create(thread, NULL, work, job); //~ not-sendable
}

void sends_a_collected_pointer(pthread_t *thread, tn_gc_t(Pair) a) {
    void *argument = a;
    pthread_create(thread, NULL, work, argument); //~ not-sendable
}

void clears_without_the_barrier(tn_gc_t(Pair) a) {
    *(Pair **)&a->left = NULL; //~ skipped-barrier
    memset(a, 0, sizeof *a);   //~ skipped-barrier
}

static void store(Pair **slot, Pair *pair) {
    *slot = pair;
}

static void remember(void *pointer) {
    anything = pointer;
}

static Pair *make(tn_gc_heap *heap) {
    return tn_gc_new(heap, Pair);
}

void stores_through_helpers(tn_gc_heap *heap, Pair **block) {
    Pair *a = make(heap), *on_the_stack;
    store(&on_the_stack, a);
    store((Pair **)&a->left, a); //~ skipped-barrier
    remember(block);
    remember(a); //~ untraced-pointer
}

void keeps_a_pinned_pointer(tn_gc_heap *heap) {
    Pair *a = make(heap);
    tn_handle(Pair) pin = tn_gc_pin(heap, Pair, a);
    remember(a);
    remember(tn_gc_get(pin));
}

typedef struct {
    Pair *pair;
} Loose;
TN_TYPE(Loose);
TN_VEC(Loose);

void hides_it_in_an_undescribed_field(tn_gc_heap *heap, tn_arena *arena, tn_gc_t(Pair) a) {
    tn_box(Loose) box = tn_new(Loose, a); //~ untraced-pointer
    tn_arena_new(arena, Loose, a);        //~ untraced-pointer
    tn_vec(Loose) vector = {0};
    tn_vec_push(&vector, (Loose){a});         //~ untraced-pointer
    Loose *loose = tn_gc_new(heap, Loose, a); //~ untraced-pointer
    loose->pair = a;                          //~ untraced-pointer
}

struct machine {
    Pair **stack;
};

void machine_open(struct machine *machine) {
    machine->stack = calloc(8, sizeof(Pair *));
}

void machine_push(struct machine *machine, tn_gc_t(Pair) a) {
    machine->stack[0] = a; //~ untraced-pointer
}

struct task {
    void *data;
};

static void spawn(pthread_t *thread, void *argument) {
    pthread_create(thread, NULL, work, argument);
}

void sends_through_a_helper(pthread_t *thread) {
    tn_arc(int) atomic = tn_arc_new(int, 1);
    spawn(thread, tn_clone(atomic));
    tn_rc(int) plain = tn_rc_new(int, 1);
    spawn(thread, tn_clone(plain)); //~ not-sendable
    struct task task = {plain};
    spawn(thread, &task); //~ not-sendable
    pthread_join(*thread, NULL);
}

void sends_a_heap(pthread_t *thread) {
    spawn(thread, tn_gc_open((tn_gc_options){0})); //~ not-sendable
}
