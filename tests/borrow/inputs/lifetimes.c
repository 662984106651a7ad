/* Borrows through collected pointers and counts, and in values that are dropped later. */
#include <tenure.h>

tn_strict;

typedef struct {
    tn_string name;
    char *tn_own note;
    int number;
} Object;
void object_drop(Object *tn_mut object);
TN_TYPE(Object, object_drop, TN_FIELD(tn_string, name));

static void clear(tn_gc_t(Object) object) {
    tn_drop(tn_string, &object->name);
}

static void show(const char *tn_ref text) {
    puts(text);
}

void borrows_for_a_moment(tn_gc_heap *tn_ref heap, tn_gc_t(Object) a, tn_gc_t(Object) b) {
    show(tn_string_text(&a->name));
    tn_replace(tn_string, &b->name, tn_string_from(tn_as_str(a->name)));
    clear(a);
    tn_gc_new(heap, int, a->number++);
}

void changes_an_alias(tn_gc_t(Object) a, tn_gc_t(Object) b) {
    const char *tn_ref name = tn_string_text(&a->name);
    tn_string_append(&b->name, tn_str_from("x")); //~ move-while-borrowed
    puts(name);
}

void calls_what_may_change_it(tn_gc_t(Object) a) {
    const char *tn_ref name = tn_string_text(&a->name);
    clear(a); //~ assign-while-borrowed
    puts(name);
}

static int cleared(tn_gc_t(Object) object) {
    clear(object);
    return 0;
}

void stores_what_a_call_gives(tn_gc_t(Object) a, tn_gc_t(Object) b) {
    a->number = cleared(b);
    a->name.data[0] = (char)cleared(b); //~ unsequenced
    a->name.data[cleared(b)] = 'a';     //~ unsequenced
}

void collects(tn_gc_heap *tn_ref heap, tn_gc_t(Object) a) {
    const char *tn_ref name = tn_string_text(&a->name);
    tn_gc_new(heap, int, 1); //~ assign-while-borrowed
    puts(name);
}

const char *tn_ref returns_a_part(tn_gc_t(Object) a) {
    return tn_string_text(&a->name); //~ outlives-referent
}

void consume(char *tn_own text);

void takes_a_part(tn_gc_t(Object) a) {
    consume(tn_move(a->note));
    consume(a->note); //~ unproved
}

void mixes_heaps(tn_gc_heap *tn_ref a, tn_gc_heap *tn_ref b) {
    tn_gc_new(a, int, 1);
    tn_gc_new(b, int, 1); //~ unproved
}

typedef struct {
    const char *tn_ref text;
} View;
TN_TYPE(View);

void keeps_a_borrow(tn_gc_heap *tn_ref heap, const char *tn_ref text) {
    tn_gc_t(View) view = tn_gc_new(heap, View, "static");
    view->text = text; //~ borrow-escapes
}

typedef struct {
    const char *tn_ref text;
} Echo;

static void echo_drop(Echo *tn_mut echo) {
    puts(echo->text);
}
TN_TYPE(Echo, echo_drop);

void drops_with_an_arena(tn_arena *tn_ref arena) {
    char text[] = "a", other[] = "b";
    tn_arena_new(arena, View, text);
    tn_arena_new(arena, Echo, "static");
    tn_arena_new(arena, Echo, other); //~ outlives-referent
}

void drops_after_its_referent(void) {
    tn_local(Echo) echo = {"static"};
    char text[] = "a";
    echo.text = text; //~ outlives-referent
}

void unwraps_a_borrow(void) {
    View out = {"static"};
    {
        char text[] = "a";
        tn_rc(View) view = tn_rc_new(View, text); //~ outlives-referent
        tn_try_unwrap(View, &view, &out);
    }
    puts(out.text);
}

Echo tn_from(static) steal(Echo *tn_mut echo);

void copies_on_write(tn_rc_t(Echo) *tn_mut echo) {
    tn_make_mut(Echo, echo, steal); //~ write-through-shared
}
