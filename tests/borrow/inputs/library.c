/* libtenure's types, as the checker sees them. All of this is proved. */
#include <stdio.h>
#include <tenure.h>

tn_strict;

typedef struct {
    int w, h;
} Rect;
TN_TYPE(Rect);
TN_VEC(Rect);
TN_VEC(tn_box_t(Rect));
TN_CELL(Rect);

TN_DECLARE(Node);
struct Node {
    tn_string name;
    tn_box_t(Node) next;
};
TN_TYPE(Node, NULL, TN_FIELD(tn_string, name), TN_FIELD(tn_box_t(Node), next));

int flip(void);
int keep(Rect *tn_own rect, int w);

Rect *tn_own makes(int w) {
    tn_box(Rect) r = tn_new(Rect, .w = w, .h = 2);
    if (w < 0)
        return NULL;
    return tn_move(r);
}

Rect *tn_own returns_without_moving(void) {
    tn_box(Rect) r = tn_new(Rect, .w = 1);
    return r; //~ drop-after-move
}

int uses_a_moved_box(void) {
    tn_box(Rect) a = tn_new(Rect, .w = 1);
    tn_box(Rect) b = tn_move(a);
    return a->w + b->w; //~ use-after-move
}

int moves_beside_a_read(void) {
    tn_box(Rect) a = tn_new(Rect, .w = 1);
    return keep(tn_move(a), a->w); //~ use-after-move
}

int reads_beside_a_move(void) {
    tn_box(Rect) a = tn_new(Rect, .w = 1);
    return printf("%d %d", a->w, keep(tn_move(a), 0)); //~ unsequenced
}

void forgets_a_box(void) {
    tn_box_t(Rect) r = tn_new(Rect, .w = 1);
    r->w++;
} //~ leak

void deletes_a_parameter(tn_box_t(Rect) r) {
    tn_delete(Rect, r);
}

int unboxes(tn_box_t(Rect) r) {
    Rect rect = tn_unbox(Rect, r);
    return rect.w + r->h; //~ use-after-move
}

int borrow_outlives_its_box(void) {
    const int *tn_ref w;
    {
        tn_box(Rect) r = tn_new(Rect, .w = 1);
        w = &r->w; //~ outlives-referent
    }
    return *w;
}

int drops_under_a_borrow(void) {
    tn_box(Rect) r = tn_new(Rect, .w = 1);
    const int *tn_ref w = &r->w;
    tn_drop(tn_box_t(Rect), &r); //~ move-while-borrowed
    return *w;
}

void pushes_a_node(tn_box_t(Node) *tn_mut list, tn_str name) {
    *list = tn_new(Node, .name = tn_string_from(name), .next = tn_take(list));
}

void pops_a_node(tn_box_t(Node) *tn_mut list) {
    tn_replace(tn_box_t(Node), list, tn_move((*list)->next));
}

void swaps(Node *tn_mut a, Node *tn_mut b) {
    tn_swap(&a->next, &b->next);
}

tn_box_t(Node) tries(tn_string name) {
    tn_local(tn_string) held = name;
    return tn_try_new(Node, .name = tn_move(held));
}

int sums_a_vector(void) {
    tn_vec(Rect) rects = {0};
    tn_vec_reserve(&rects, 2);
    tn_vec_push(&rects, (Rect){1, 2});
    tn_vec_push(&rects, tn_at(rects, 0));
    tn_vec_insert(&rects, 0, (Rect){3, 4});
    tn_each(rect, rects) rect->w++;
    tn_at(rects, 1).h = 3;
    const Rect *tn_ref maybe = tn_get(rects, 7);
    int sum = maybe ? maybe->w : 0;
    tn_each(rect, rects) sum += rect->w * (int)rects.length;
    sum += tn_vec_pop(&rects).w;
    tn_vec_clear(Rect, &rects);
    return sum;
}

int grows_under_a_borrow(tn_vec_t(Rect) *tn_mut rects) {
    const Rect *tn_ref first = &tn_at(*rects, 0);
    tn_vec_push(rects, (Rect){1, 2}); //~ move-while-borrowed
    return first->w;
}

void grows_in_its_own_loop(tn_vec_t(Rect) *tn_mut rects) {
    tn_each(rect, *rects) {
        if (rect->w)
            tn_vec_reserve(rects, 1); //~ move-while-borrowed
    }
}

tn_slice_t(Rect) slice_outlives_its_vector(void) {
    tn_vec(Rect) rects = {0};
    return tn_slice(Rect, rects); //~ outlives-referent
}

tn_slice_t(Rect) tail_of(const tn_vec_t(Rect) *tn_ref rects) {
    return tn_subslice(tn_slice(Rect, *rects), 1, rects->length);
}

void clears(tn_slice_mut_t(Rect) rects) {
    tn_each(rect, rects) rect->w = 0;
    tn_at(rects, 0).h = 0;
}

int vector_takes_boxes(void) {
    tn_vec(tn_box_t(Rect)) boxes = {0};
    tn_box(Rect) r = tn_new(Rect, .w = 1);
    tn_vec_push(&boxes, tn_new(Rect, .w = 2));
    tn_vec_push(&boxes, tn_move(r));
    tn_box(Rect) last = tn_vec_pop(&boxes);
    return last->w + tn_at(boxes, 0)->w + r->w; //~ use-after-move
}

tn_box_slice_t(Rect) freezes(tn_vec_t(Rect) rects) {
    return tn_vec_into_box(Rect, rects);
}

void builds_a_string(void) {
    tn_local(tn_string) text = tn_string_format("%d", 1);
    tn_string_append(&text, tn_str_from("st"));
    tn_str view = tn_as_str(text);
    printf(TN_STR_FORMAT "%s\n", TN_STR_ARGUMENTS(view), tn_string_text(&text));
}

void appends_under_a_view(tn_string *tn_mut text) {
    tn_str view = tn_as_str(*text);
    tn_string_append(text, tn_str_from("!")); //~ move-while-borrowed
    putchar(tn_at(view, 0));
}

int uses_an_arena(void) {
    tn_local(tn_arena) arena = {0};
    Rect *tn_mut a = tn_arena_new(&arena, Rect, .w = 1);
    Rect *tn_mut b = tn_arena_new(&arena, Rect, .w = 2);
    int *tn_mut numbers = tn_arena_array(&arena, int, 4);
    const char *tn_ref text = tn_arena_text(&arena, "abc", 3);
    a->w += b->w++ + numbers[0]++;
    return a->w + *text;
}

int resets_under_a_borrow(tn_arena *tn_mut arena) {
    Rect *tn_mut a = tn_arena_new(arena, Rect, .w = 1);
    tn_arena_reset(arena); //~ move-while-borrowed
    return a->w;
}

char *tn_mut borrow_outlives_its_arena(void) {
    tn_local(tn_arena) arena = {0};
    return tn_arena_text(&arena, "abc", 3); //~ outlives-referent
}

int shares(void) {
    tn_rc(Rect) a = tn_rc_new(Rect, .w = 1);
    tn_rc(Rect) b = tn_clone(a);
    tn_weak(Rect) weak = tn_downgrade(a);
    tn_rc(Rect) c = tn_upgrade(weak);
    Rect *tn_mut alone = tn_get_mut(Rect, &a);
    if (alone)
        alone->w++;
    return b->value.w + c->value.w + (int)tn_strong_count(a);
}

int releases_under_a_borrow(tn_arc_t(Rect) a) {
    const Rect *tn_ref rect = &a->value;
    tn_release(a); //~ move-while-borrowed
    return rect->w;
}

void writes_into_an_rc(tn_rc_t(Rect) a) {
    ((Rect *)&a->value)->w = 1; //~ write-through-shared
    tn_release(a);
}

int writes_through_a_cell(void) {
    tn_rc(tn_cell_t(Rect)) shared = tn_rc_new(tn_cell_t(Rect), .value = {1, 2});
    {
        tn_writing(Rect) rect = tn_cell_write(&shared->value);
        rect->w++;
    }
    tn_cell_replace(Rect, &shared->value, ((Rect){3, 4}));
    tn_reading(Rect) rect = tn_cell_read(&shared->value);
    return rect->w;
}

void releases_under_a_cell_borrow(tn_rc_t(tn_cell_t(Rect)) shared) {
    tn_writing(Rect) rect = tn_cell_write(&shared->value);
    tn_release(shared); //~ move-while-borrowed
}

#define Shape_methods TN_METHOD(int, area), TN_METHOD_MUT(void, scale, int)
TN_TRAIT(Shape);

static int rect_area(const Rect *tn_ref rect) {
    return rect->w * rect->h;
}

static void rect_scale(Rect *tn_mut rect, int by) {
    rect->w *= by;
}

TN_IMPL(Shape, Rect, rect);

int calls_a_trait(Rect *tn_mut rect) {
    tn_box_dyn(Shape) shape = tn_into_dyn(Shape, Rect, tn_new(Rect, .w = 2, .h = 3));
    tn_call(shape, scale, 2);
    tn_dyn_mut_t(Shape) other = tn_dyn_mut(Shape, Rect, rect);
    tn_call(other, scale, 2);
    tn_dyn_t(Shape) view = tn_as_dyn(Shape, shape);
    return tn_call(view, area) + tn_call(tn_dyn(Shape, Rect, rect), area);
}

tn_dyn_t(Shape) trait_object_outlives_its_value(void) {
    Rect rect = {1, 2};
    return tn_dyn(Shape, Rect, &rect); //~ outlives-referent
}

TN_RESOURCE(File, FILE *, fclose);

int uses_a_moved_resource(void) {
    tn_local(File) file = fopen("a", "r");
    tn_local(File) other = tn_move(file);
    return fgetc(other) + fgetc(file); //~ use-after-move
}

static Rect rect_copy(const Rect *tn_ref rect) {
    return *rect;
}

int copies_on_write(tn_rc_t(Rect) *tn_mut shared) {
    tn_make_mut(Rect, shared, rect_copy)->w++;
    Rect alone = {0};
    return tn_try_unwrap(Rect, shared, &alone) ? alone.w : 0;
}

void writes_under_a_slice(void) {
    tn_box(int) outer = tn_new(int, 1);
    tn_box_slice(int) numbers = tn_box_slice_new(int, 4);
    tn_at(numbers, 0) = *outer;
    int array[2] = {0};
    tn_slice_t(int) view = tn_slice_of_array(int, array);
    array[0] = 1; //~ assign-while-borrowed
    *outer = tn_at(view, 0);
}

void appends_to_itself(tn_string *tn_mut text) {
    tn_string_append(text, tn_as_str(*text));
}

TN_VEC(tn_box_dyn_t(Shape));
TN_VEC(tn_vec_t(int));

void changes_what_it_loops_over(tn_vec_t(tn_box_dyn_t(Shape)) *tn_mut shapes,
                                tn_vec_t(tn_vec_t(int)) *tn_mut rows) {
    tn_each(shape, *shapes) tn_call(*shape, scale, 2);
    tn_each(shape, *shapes) tn_call(tn_as_dyn_mut(Shape, *shape), scale, 2);
    tn_each(row, *rows) tn_at(*row, 0) = 1;
    tn_each(row, *rows) tn_vec_push(row, 1);
    tn_each(row, *rows) tn_each(number, *row) ++*number;
}

void changes_what_it_may_only_read(const tn_vec_t(int) *tn_ref numbers) {
    tn_each(number, *numbers) ++*number; //~ write-through-shared
}

int reads_unset_arena_memory(tn_arena *tn_mut arena) {
    Node *tn_mut node = tn_arena_alloc(arena, sizeof *node, 8); //~ unproved
    return node->next != NULL;
}

void fills_a_field_later(void) {
    tn_box(Node) node = tn_new(Node, .next = tn_new(Node));
    node->name = tn_string_format("first");
    node->next = NULL; //~ leak
}

void replaces_what_it_moved(void) {
    tn_box(Node) node = tn_new(Node);
    tn_replace(tn_box_t(Node), &node, tn_new(Node, .next = tn_move(node)));
}

int outlasts_a_cell_reader(const tn_cell_t(Rect) *tn_ref cell) {
    const int *tn_ref w;
    {
        tn_reading(Rect) rect = tn_cell_read(cell);
        w = &rect->w; //~ outlives-referent
    }
    return *w;
}

typedef struct {
    const char *tn_ref text;
} Label;
TN_TYPE(Label);
TN_CELL(Label);

int keeps_a_long_borrow_in_a_cell(const char *tn_ref text) {
    tn_cell_t(Label) cell = {0};
    {
        tn_writing(Label) label = tn_cell_write(&cell);
        label->text = text;
    }
    tn_reading(Label) label = tn_cell_read(&cell);
    return *label->text;
}

int keeps_a_short_borrow_in_a_shared_cell(void) {
    tn_rc(tn_cell_t(Label)) cell = tn_rc_new(tn_cell_t(Label), .value = {""});
    {
        char text[2] = "";
        tn_rc(tn_cell_t(Label)) other = tn_clone(cell);
        tn_writing(Label) label = tn_cell_write(&other->value);
        label->text = text; //~ outlives-referent
    }
    tn_reading(Label) label = tn_cell_read(&cell->value);
    return *label->text;
}

void relabels_for_too_short(const tn_cell_t(Label) *tn_ref cell, const char *tn_ref text) {
    tn_writing(Label) label = tn_cell_write(cell); //~ borrow-escapes
    label->text = text;
}

int width_of(tn_gc_t(Rect) rect);

int passes_a_box_as_collected(tn_gc_heap *tn_mut heap, tn_gc_t(Rect) given) {
    tn_box(Rect) box = tn_new(Rect, .w = 1);
    int sum = width_of(flip() ? given : tn_gc_new(heap, Rect, .w = 1));
    return sum + width_of(flip() ? box : given); //~ unproved
}

void appends_in_one_statement(Node *tn_mut last) {
    while (!last->next && flip())
        last = last->next = tn_new(Node);
}

bool tests_what_it_assigns(void) {
    tn_box(Rect) rect = NULL;
    return (rect = flip() ? makes(1) : makes(2)) != NULL;
}
