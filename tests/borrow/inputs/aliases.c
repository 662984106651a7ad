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
