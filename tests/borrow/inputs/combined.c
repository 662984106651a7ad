/* The rules on order, heaps, callbacks and jumps, where they meet each other and the containers. */
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <tenure.h>
#include <unistd.h>

tn_strict;

typedef tn_vec_t(int) Numbers;
typedef const char *tn_ref Text;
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
void world_drop(World *tn_mut world);
TN_TYPE(World, world_drop, TN_FIELD(tn_gc_owner, heap), TN_FIELD(tn_handle_t(Node), root));
TN_OPTION(World);
TN_RESULT(Opened, World, tn_string);
TN_CELL(World);
TN_MAP(Names, tn_string, int);
TN_ENUM(Value, (Nothing), (List, tn_vec_t(int)));
TN_CLOSURE(Visit, void, int);
TN_CLOSURE(Job, int);
TN_MUTEX(tn_vec_t(int));
TN_RESOURCE(File, FILE *, fclose);
typedef void Callback(void *tn_mut, int);
World new_world(void);
Opened try_world(void);
int show(Text text);
int both(int a, int b);
int grow(Numbers *tn_mut numbers);
int rename_all(Names *tn_mut names);
int change(Value *tn_mut value);
int renew(tn_string *tn_mut text);
void link_to(World *tn_mut world, tn_gc_t(Node) node);

int runs_a_world(void) {
    tn_local(Opened) opened = try_world();
    if (tn_is(opened, Err))
        return errno;
    tn_local(World) world = tn_unwrap(opened, Ok);
    tn_gc_t(Node) last = NULL;
    for (int i = 0; i < 9; i++)
        last = tn_gc_new(world.heap, Node, .next = last, .number = i);
    link_to(&world, last);
    tn_gc_set(world.heap, last->next, NULL);
    return last->number;
}

World *tn_own boxes_a_world(void) {
    tn_box(World) world = tn_new(World, .heap = tn_gc_open((tn_gc_options){0}));
    tn_gc_t(Node) node = tn_gc_new(world->heap, Node);
    tn_replace(tn_handle_t(Node), &world->root, tn_gc_root(world->heap, Node, node));
    return tn_move(world);
}

void parse(struct __jmp_buf_tag *tn_mut on_error);

int catches_its_own(void) {
    jmp_buf on_error;
    if (setjmp(on_error))
        return 1;
    parse(on_error);
    return 0;
}

int closes_what_it_opens(void) {
    errno = 0;
    int tn_own descriptor = open("a", O_RDONLY);
    if (descriptor < 0)
        return errno;
    return close(descriptor);
}

int formats_and_counts(tn_string *tn_mut text, Names *tn_mut names, Numbers *tn_mut v) {
    tn_string_append_format(text, "%d %zu", show(tn_string_text(text)), text->length);
    tn_map_insert(Names, names, tn_string_from(tn_as_str(*text)), (int)names->length);
    tn_vec_push(v, both(tn_at(*v, 0), tn_at(*v, 1)));
    return both(tn_vec_pop(v), tn_vec_pop(v));
}

void world_in_a_result(World *tn_mut old) {
    tn_local(Opened) opened = try_world(); //~ unproved
    link_to(old, tn_gc_get(tn_as(opened, Ok).root));
}

int world_replaced(void) {
    tn_local(World) world = new_world();
    tn_gc_t(Node) node = tn_gc_get(world.root);
    tn_replace(World, &world, (World){0}); //~ unproved
    return node->number;
}

int option_emptied(tn_option_t(World) given) {
    tn_local(tn_option_t(World)) world = given;
    tn_gc_t(Node) node = tn_gc_get(tn_as(world, Some).root);
    tn_drop(tn_option_t(World), &world); //~ unproved
    return node->number;
}

void cell_emptied(const tn_cell_t(World) *tn_ref cell) {
    tn_cell_replace(World, cell, (World){0}); //~ unproved
}

void close_world(World *tn_sink world);

int world_sunk(World world) {
    tn_gc_t(Node) node = tn_gc_get(world.root);
    close_world(&world); //~ unproved
    return node->number;
}

static void closing_drop(World *tn_mut world) {
    tn_drop(tn_gc_owner, &world->heap); //~ unproved
}
typedef World Closing;
TN_TYPE(Closing, closing_drop, TN_FIELD(tn_handle_t(Node), root));

int pointer_in_a_struct(void) {
    struct {
        tn_gc_t(Node) node;
    } kept = {0};
    {
        tn_local(World) world = new_world();
        kept.node = tn_gc_get(world.root);
    } //~ unproved
    return kept.node->number;
}

int pointer_through_a_borrow(void) {
    tn_gc_t(Node) node = NULL;
    tn_gc_t(Node) *tn_mut place = &node;
    {
        tn_local(World) world = new_world(); //~ unproved
        *place = tn_gc_get(world.root);
    } //~ unproved
    return (*place)->number;
}

int pointer_from_an_earlier_turn(void) {
    tn_gc_t(Node) node = NULL;
    for (int i = 0; i < 2; i++) {
        tn_local(World) world = new_world(); //~ unproved
        if (node)
            return node->number;
        node = tn_gc_get(world.root);
    } //~ unproved
    return 0;
}

int end_world(World world);

int pointer_beside_the_close(World world) {
    tn_gc_t(Node) node = tn_gc_get(world.root);
    return both(node->number, end_world(world)); //~ unproved
}

int interior_pointer(void) {
    tn_gc_t(int) number;
    {
        tn_local(World) world = new_world();
        number = &tn_gc_get(world.root)->number;
    } //~ unproved
    return *number;
}

void fill_pair(tn_gc_t(Node) *tn_out node, World *tn_out world);

int pointer_as_an_output(void) {
    tn_gc_t(Node) node;
    World world;
    fill_pair(&node, &world);
    close_world(&world); //~ unproved
    return node->number;
}

int key_beside_a_change(Names *tn_mut names) {
    int sum = 0;
    tn_map_each(Names, entry, names)
        return both(show(entry->key.data), rename_all(names)); //~ unsequenced
    return sum;
}

int payload_beside_a_change(Value *tn_mut value) {
    return both(tn_as(*value, List).data[0], change(value)); //~ unsequenced
}

void payload_stored_to(Value *tn_mut value) {
    tn_as(*value, List).data[0] = change(value); //~ unsequenced
}

void guarded_element_stored_to(const tn_mutex_t(tn_vec_t(int)) *tn_ref mutex) {
    tn_locked(tn_vec_t(int)) numbers = tn_lock(mutex);
    numbers->data[0] += grow(numbers); //~ unsequenced
}

int view_beside_a_change(tn_string *tn_mut text) {
    return tn_str_equal(tn_as_str(*text), (renew(text), tn_str_from("a"))); //~ mutable-and-shared
}

int view_after_a_change(tn_string *tn_mut text) {
    return tn_str_equal((renew(text), tn_str_from("a")), tn_as_str(*text)); //~ unsequenced
}

int format_of_a_text(tn_string *tn_mut text) {
    return printf("%d " TN_STR_FORMAT, renew(text), TN_STR_ARGUMENTS(*text)); //~ unsequenced
}

int element_by_a_choice(Numbers *tn_mut v, bool which) {
    return both(grow(v), *(which ? v->data : v->data + 1)); //~ unsequenced
}

int element_stepped(Numbers *tn_mut v) {
    return both(v->data[0]++, grow(v)); //~ unsequenced
}

int replace_job(tn_box_dyn_t(Visit) *tn_mut job);

void closure_replaced_by_its_argument(tn_box_dyn_t(Visit) *tn_mut job) {
    tn_invoke(*job, replace_job(job)); //~ unsequenced
}

int switch_on_both(Numbers *tn_mut v) {
    switch (grow(v) - v->data[0]) { //~ unsequenced
    default:
        return 0;
    }
}

void each(int count, Callback *visit, void *tn_mut context);

void callback_beside_its_replacement(tn_box_dyn_t(Visit) *tn_mut job) {
    each(replace_job(job), tn_callback(*job)); //~ unsequenced
}

static void *tn_mut returns_it(Callback *visit, void *tn_mut context) {
    return context;
}

void context_returned(tn_dyn_mut_t(Visit) visit) {
    memset(returns_it(tn_callback(visit)), 1, 16); //~ unproved
}

static void chooses(Callback *a, void *tn_mut first, Callback *b, void *tn_mut second, bool which) {
    (which ? a : b)(first, 1);
}

void function_chosen(tn_dyn_mut_t(Visit) a, tn_dyn_mut_t(Visit) b) {
    chooses(tn_callback(a), tn_callback(b), false); //~ unproved
}

static void by_address(Callback *visit, void *tn_mut context) {
    Callback *const *tn_ref function = &visit;
    long number = 8;
    (*function)(&number, 1);
}

void function_by_its_address(tn_dyn_mut_t(Visit) visit) {
    by_address(tn_callback(visit)); //~ unproved
}

void *tn_mut hands_back(Callback *visit, void *tn_mut context);

void context_from_elsewhere(tn_dyn_mut_t(Visit) visit) {
    memset(hands_back(tn_callback(visit)), 1, 16); //~ unproved
}

void closure_made_by_hand(tn_dyn_mut_t(Visit) visit, long *tn_mut number) {
    tn_dyn_mut_t(Visit) forged = {number, visit.vtable}; //~ unproved
    tn_invoke(forged, 1);
}

void tables_swapped(tn_box_dyn_t(Visit) *tn_mut a, tn_box_dyn_t(Visit) *tn_mut b) {
    tn_swap(&a->vtable, &b->vtable); //~ unproved
}

void closure_as_another_kind(tn_dyn_mut_t(Visit) *tn_mut visit) {
    tn_invoke(*(tn_dyn_mut_t(Job) *)visit); //~ unproved
}

void file_closed_twice(void) {
    tn_local(File) file = fopen("a", "r");
    fclose(file); //~ drop-after-move
}

static struct __jmp_buf_tag *tn_ref current;

void handler_published(void) {
    jmp_buf handler;
    current = handler;
    setjmp(handler); //~ mutable-and-shared
}

int borrow_after_a_second_return(char *tn_own *tn_mut text) {
    jmp_buf again;
    Text old = *text;
    if (setjmp(again))
        return show(old);
    void renew_and_fail(char *tn_own *tn_mut text, struct __jmp_buf_tag *tn_mut on_error);
    renew_and_fail(text, again); //~ mutable-and-shared
    return 0;
}

int element_after_a_second_return(Numbers *tn_mut v) {
    jmp_buf again;
    const int *tn_ref first = v->data;
    if (setjmp(again))
        return *first;
    grow(v); //~ mutable-and-shared
    longjmp(again, 1);
}
