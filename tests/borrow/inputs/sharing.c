/* Collected heaps that meet or close, and borrows through cells and counts. */
#include <stdlib.h>
#include <tenure.h>

tn_strict;

TN_DECLARE(Node);
struct Node {
    tn_gc_t(Node) const next;
    tn_string name;
    int number;
};
TN_TYPE(Node, NULL, TN_FIELD(tn_gc_t(Node), next), TN_FIELD(tn_string, name));

typedef struct {
    tn_gc_owner heap;
    tn_handle_t(Node) root;
} World;
TN_TYPE(World, NULL, TN_FIELD(tn_gc_owner, heap), TN_FIELD(tn_handle_t(Node), root));
TN_VEC(World);
void show(const char *tn_ref text);

static World new_world(void) {
    tn_local(World) world = {tn_gc_open((tn_gc_options){0})};
    tn_gc_t(Node) node = tn_gc_new(world.heap, Node);
    tn_replace(tn_handle_t(Node), &world.root, tn_gc_root(world.heap, Node, node));
    return tn_move(world);
}

static void link_to(World *tn_mut world, tn_gc_t(Node) node) {
    tn_gc_set(world->heap, tn_gc_get(world->root)->next, node);
}

void uses_one_world_after_another(void) {
    for (int i = 0; i < 2; i++) {
        tn_local(World) world = new_world();
        tn_gc_t(Node) node = tn_gc_new(world.heap, Node);
        link_to(&world, node);
        node->number++;
    }
    tn_local(World) last = new_world();
}

void two_worlds(void) {
    tn_local(World) a = new_world();
    tn_local(World) b = new_world(); //~ unproved
    link_to(&a, tn_gc_get(b.root));
}

void world_beside_a_parameter(World *tn_mut old) {
    tn_local(World) world = new_world(); //~ unproved
    link_to(old, tn_gc_get(world.root));
}

struct far {
    World *tn_mut world;
};

void heap_beside_a_far_world(struct far *tn_mut far) {
    tn_local(tn_gc_owner) heap = tn_gc_open((tn_gc_options){0}); //~ unproved
    link_to(far->world, tn_gc_new(heap, Node));
}

void worlds_in_a_vector(void) {
    tn_vec(World) worlds = {0};
    for (int i = 0; i < 2; i++)
        tn_vec_push(&worlds, new_world()); //~ unproved
    tn_gc_t(Node) node = tn_gc_get(worlds.data[1].root);
    link_to(&worlds.data[0], node);
}

void open_world(World *tn_out world);

void world_through_an_output(World *tn_mut old) {
    World world;
    open_world(&world); //~ unproved
    link_to(old, tn_gc_get(world.root));
    tn_drop(World, &world);
}

void world_through_a_pointer(World *tn_mut old, World (*make)(void)) {
    tn_local(World) world = make(); //~ unproved
    link_to(old, tn_gc_get(world.root));
}

void two_outputs(World *tn_out a, World *tn_out b) {
    *a = new_world();
    *b = new_world(); //~ unproved
}

TN_CLOSURE(Link, void, tn_gc_t(Node));

void world_beside_a_closure(tn_dyn_mut_t(Link) link) {
    tn_local(World) world = new_world(); //~ unproved
    tn_invoke(link, tn_gc_get(world.root));
}

int use_after_the_scope(void) {
    tn_gc_t(Node) node;
    {
        tn_local(tn_gc_owner) heap = tn_gc_open((tn_gc_options){0});
        node = tn_gc_new(heap, Node);
    } //~ unproved
    return node->number;
}

int use_after_closing(tn_gc_heap *tn_own heap, tn_gc_t(Node) node) {
    tn_gc_close(heap); //~ unproved
    return node->number;
}

tn_gc_t(Node) result_of_a_closed_heap(void) {
    tn_local(World) world = new_world();
    return tn_gc_get(world.root); //~ unproved
}

void output_of_a_closed_heap(tn_gc_t(Node) *tn_out node) {
    tn_local(World) world = new_world();
    *node = tn_gc_get(world.root);
} //~ unproved

void closing_for_the_caller(World *tn_mut world) {
    tn_drop(tn_gc_owner, &world->heap); //~ unproved
}

void clearing_for_the_caller(tn_vec_t(World) *tn_mut worlds) {
    tn_vec_clear(World, worlds); //~ unproved
}

void taking_from_the_caller(World *tn_mut world) {
    tn_local(World) mine = tn_take(world); //~ unproved
}

void borrow_after_closing(void) {
    tn_local(World) world = new_world();
    const char *tn_ref name = tn_string_text(&tn_gc_get(world.root)->name);
    tn_drop(World, &world); //~ assign-while-borrowed
    show(name);
}

int heap_in_a_count(void) {
    tn_rc(World) world = tn_rc_from(World, new_world());
    tn_gc_t(Node) node = tn_gc_get(world->value.root);
    tn_release(tn_move(world)); //~ unproved
    return node->number;
}

int unset_pointer(void) {
    tn_gc_t(Node) node;
    return node->number; //~ uninitialized
}

static tn_gc_t(Node) pinned;

int global_past_its_pin(void) {
    return pinned->number; //~ unproved
}

void heap_changed(tn_gc_heap *tn_mut heap) {
    heap->lanes[0].cursor = 8; //~ unproved
}

void handle_of_a_closed_heap_rooted(tn_gc_heap *tn_ref heap, Node *tn_ref plain) {
    tn_handle(Node) root = tn_gc_root(heap, Node, plain); //~ unproved
}

void store_of_a_stack_object(tn_gc_heap *tn_ref heap, tn_gc_t(Node) node, Node *tn_ref plain) {
    tn_gc_set(heap, node->next, plain); //~ unproved
}

TN_CELL(tn_string);
TN_CELL(tn_str);
TN_MUTEX(tn_str);
typedef tn_cell_t(tn_string) Cell;

void borrow_past_a_reading(const Cell *tn_ref cell) {
    const char *tn_ref text;
    {
        tn_reading(tn_string) guard = tn_cell_read(cell);
        text = guard->data; //~ outlives-referent
    }
    tn_cell_replace(tn_string, cell, (tn_string){0});
    show(text);
}

void borrow_through_the_guards_address(const Cell *tn_ref cell) {
    const tn_string *tn_ref text;
    {
        tn_reading(tn_string) guard = tn_cell_read(cell);
        const tn_string *tn_ref const *tn_ref address = &guard; //~ unproved
        text = *address;
    }
    const char *tn_ref data = text->data;
    tn_cell_replace(tn_string, cell, (tn_string){0});
    show(data);
}

const tn_string *tn_ref guard_returned(const Cell *tn_ref cell) {
    tn_reading(tn_string) guard = tn_cell_read(cell);
    return guard; //~ outlives-referent
}

void guard_as_a_value(const Cell *tn_ref cell) {
    const char *tn_ref text = ({ //~ outlives-referent
                                  tn_reading(tn_string) guard = tn_cell_read(cell);
                                  guard;
                              })->data;
    tn_cell_replace(tn_string, cell, (tn_string){0});
    show(text);
}

void cell_given_a_short_borrow(const tn_cell_t(tn_str) *tn_ref cell) {
    char text[] = "a";
    tn_cell_replace(tn_str, cell, tn_str_from(text)); //~ outlives-referent
}

void clone_given_a_short_borrow(tn_rc_t(tn_cell_t(tn_str)) *tn_ref cell) {
    tn_weak(tn_cell_t(tn_str)) weak = tn_downgrade(*cell);
    tn_rc(tn_cell_t(tn_str)) strong = tn_upgrade(weak);
    char text[] = "a";
    tn_cell_replace(tn_str, &strong->value, tn_str_from(text)); //~ outlives-referent
}

void mutex_given_a_short_borrow(const tn_mutex_t(tn_str) *tn_ref mutex, tn_str text) {
    tn_locked(tn_str) guard = tn_lock(mutex); //~ borrow-escapes
    *guard = text;
}

void guard_past_its_count(tn_rc_t(tn_cell_t(tn_string)) cell) {
    tn_writing(tn_string) guard = tn_cell_write(&cell->value);
    tn_release(cell); //~ move-while-borrowed
}

void borrow_past_an_upgrade(tn_weak_t(tn_string) *tn_ref weak) {
    const char *tn_ref text;
    {
        tn_rc(tn_string) strong = tn_upgrade(*weak);
        text = strong->value.data; //~ outlives-referent
    }
    show(text);
}

void unique_beside_a_clone(tn_rc_t(tn_string) *tn_mut count) {
    tn_string *tn_mut only = tn_get_mut(tn_string, count);
    tn_rc(tn_string) other = tn_clone(*count); //~ mutable-and-shared
    const char *tn_ref text = other->value.data;
    tn_drop(tn_string, only);
    show(text);
}

void unique_given_a_short_borrow(tn_rc_t(tn_str) *tn_mut count) {
    char text[] = "a";
    *tn_get_mut(tn_str, count) = tn_str_from(text); //~ outlives-referent
}

void unique_of_a_shared_count(tn_rc_t(tn_string) const *tn_ref count) {
    tn_drop(tn_string, tn_get_mut(tn_string, (tn_rc_t(tn_string) *)count)); //~ write-through-shared
}

typedef struct {
    const char *tn_ref text;
} Echo;
void echo_drop(Echo *tn_mut echo);
TN_TYPE(Echo, echo_drop);
TN_VEC(Echo);
TN_OPTION(Echo);
TN_MAP(Echoes, int, Echo);
TN_DEQUE(Echo);
TN_CELL(Echo);

void arena_value_given_a_short_borrow(tn_arena *tn_ref arena) {
    Echo *tn_mut echo = tn_arena_new(arena, Echo, "static");
    char text[] = "a";
    echo->text = text; //~ outlives-referent
}

void vector_dropped_late(void) {
    tn_vec(Echo) echoes = {0};
    char text[] = "a";
    tn_vec_push(&echoes, (Echo){text}); //~ outlives-referent
}

void option_dropped_late(void) {
    tn_local(tn_option_t(Echo)) echo = {0};
    char text[] = "a";
    tn_replace(tn_option_t(Echo), &echo, tn_some(Echo, (Echo){text})); //~ outlives-referent
}

void map_dropped_late(void) {
    tn_local(Echoes) echoes = {0};
    char text[] = "a";
    tn_map_entry(Echoes, &echoes, 1)->text = text; //~ outlives-referent
}

void deque_dropped_late(void) {
    tn_deque(Echo) echoes = {0};
    char text[] = "a";
    tn_deque_push_back(Echo, &echoes, (Echo){text}); //~ outlives-referent
}

void drop_reads_its_own_owner(void) {
    tn_vec(Echo) echoes = {0};
    tn_local(tn_string) text = tn_string_format("a");
    tn_vec_push(&echoes, (Echo){text.data}); //~ outlives-referent
}

typedef struct {
    tn_string text;
    tn_cell_t(Echo) echo;
} Knot;
TN_TYPE(Knot, NULL, TN_FIELD(tn_string, text), TN_FIELD(tn_cell_t(Echo), echo));

void drop_reads_an_earlier_field(void) {
    tn_local(Knot) knot = {tn_string_format("a")};
    tn_cell_replace(Echo, &knot.echo, (Echo){knot.text.data}); //~ outlives-referent
}
