/* An unannotated local may alias freely, but not outlive the memory that libtenure gave it. */
#include <tenure.h>

typedef struct {
    int w, h;
} Rect;
TN_TYPE(Rect);
TN_VEC(Rect);
void keep(Rect *tn_own rect);

int aliases_freely(void) {
    tn_box(Rect) r = tn_new(Rect, .w = 1);
    int *w = &r->w;
    Rect *same = r;
    r->w = 2;
    same->w++;
    return *w;
}

int *outlives_its_box(void) {
    tn_box(Rect) r = tn_new(Rect, .w = 1);
    return &r->w; //~ outlives-referent
}

int outlives_its_scope(void) {
    int *w;
    {
        tn_box(Rect) r = tn_new(Rect, .w = 1);
        Rect *same = r; //~ outlives-referent
        w = &same->w;
    }
    return *w;
}

Rect *follows_a_moved_box(void) {
    tn_box(Rect) r = tn_new(Rect, .w = 1);
    Rect *same = r;
    keep(tn_move(r));
    return same;
}

int outlasts_a_push(tn_vec_t(Rect) *tn_mut rects) {
    Rect *first = tn_get(*rects, 0);
    tn_vec_push(rects, (Rect){1, 2}); //~ move-while-borrowed
    return first->w;
}

int looks_again_after_a_push(void) {
    tn_vec(Rect) rects = {0};
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        tn_vec_push(&rects, (Rect){1, 2});
        Rect *last = &tn_at(rects, i);
        sum += last->w;
    }
    return sum;
}

Rect *outlives_its_arena(void) {
    tn_local(tn_arena) arena = {0};
    Rect *r = tn_arena_new(&arena, Rect, .w = 1); //~ outlives-referent
    return r;
}

int outlasts_a_reset(void) {
    tn_local(tn_arena) arena = {0};
    Rect *r = tn_arena_new(&arena, Rect, .w = 1);
    tn_arena_reset(&arena); //~ move-while-borrowed
    return r->w;
}

int outlasts_a_later_mark(void) {
    tn_local(tn_arena) arena = {0};
    Rect *r = tn_arena_new(&arena, Rect, .w = 1);
    tn_arena_mark mark = tn_arena_here(&arena);
    tn_arena_new(&arena, Rect, .w = 2)->h++;
    tn_arena_rewind(&arena, mark);
    return r->w;
}

int outlasts_one_of_two_counts(void) {
    tn_rc(Rect) a = tn_rc_new(Rect, .w = 1);
    const Rect *rect;
    {
        tn_rc(Rect) b = tn_clone(a);
        rect = &b->value;
    }
    return rect->w;
}

TN_VEC(tn_box_t(Rect));

typedef struct {
    tn_vec_t(Rect) front, back;
    tn_vec_t(tn_box_t(Rect)) boxes;
    tn_string title;
    tn_arena arena;
} Scene;

int outlasts_a_push_behind_a_plain_pointer(Scene *scene) {
    Rect *first = &tn_at(scene->front, 0);
    tn_vec_push(&scene->front, *first); //~ move-while-borrowed
    return first->w;
}

int outlasts_a_reset_behind_a_plain_pointer(Scene *scene) {
    Rect *r = tn_arena_new(&scene->arena, Rect, .w = 1);
    tn_arena_reset(&scene->arena); //~ move-while-borrowed
    return r->w;
}

int view_outlasts_an_append(Scene *scene) {
    tn_str title = tn_as_str(scene->title);
    tn_string_append(&scene->title, tn_str_from("!")); //~ move-while-borrowed
    return tn_at(title, 0);
}

static void add(tn_vec_t(Rect) *rects, const Rect *rect) {
    tn_vec_push(rects, *rect);
}

static void add_in_front(Scene *scene, const Rect *rect) {
    add(&scene->front, rect);
}

void grows_through_helpers(Scene *scene) {
    tn_each(rect, scene->back) add_in_front(scene, rect);
    add_in_front(scene, &tn_at(scene->front, 0));
    tn_each(rect, scene->front) add_in_front(scene, rect); //~ move-while-borrowed
}

static void flip_buffers(Scene *scene) {
    tn_swap(&scene->front, &scene->back);
    tn_vec_clear(Rect, &scene->front);
}

int follows_a_swapped_vector(Scene *scene) {
    Rect *first = scene->front.data;
    flip_buffers(scene);
    return first->w;
}

int growth_moves_neither_the_vector_nor_its_boxes(Scene *tn_mut scene) {
    tn_vec_t(tn_box_t(Rect)) *boxes = &scene->boxes;
    Rect *first = tn_at(scene->boxes, 0);
    tn_vec_push(&scene->boxes, tn_new(Rect, .w = 1));
    return first->w + (int)boxes->length;
}

int outlasts_a_clear(Scene *scene) {
    Rect *first = tn_at(scene->boxes, 0);
    tn_vec_clear(tn_box_t(Rect), &scene->boxes); //~ move-while-borrowed
    return first->w;
}

int outlasts_a_replacement(void) {
    tn_box(Rect) r = tn_new(Rect, .w = 1);
    int *w = &r->w;
    tn_replace(tn_box_t(Rect), &r, tn_new(Rect, .w = 2)); //~ move-while-borrowed
    return *w;
}

int outlasts_a_delete(void) {
    Rect *r = tn_new(Rect, .w = 1);
    tn_delete(Rect, r);
    return r->w; //~ use-after-free
}

void loops_alias_freely(tn_vec_t(Rect) *tn_mut rects) {
    tn_each(a, *rects) tn_each(b, *rects) a->w += b->h;
}
