/* Small programs whose behaviour is seen from outside; the argument names one. */
#include <stdlib.h>
#include <string.h>

#include <tenure.h>

TN_DECLARE(Parent);
TN_DECLARE(Child);
TN_VEC(tn_rc_t(Child));
TN_CELL(tn_vec_t(tn_rc_t(Child)));
struct Parent {
    tn_cell_t(tn_vec_t(tn_rc_t(Child))) children;
};
struct Child {
    tn_rc_t(Parent) parent;
};
TN_TYPE(Parent, NULL, TN_FIELD(tn_cell_t(tn_vec_t(tn_rc_t(Child))), children));
TN_TYPE(Child, NULL, TN_FIELD(tn_rc_t(Parent), parent));

static void leak_family(void) {
    tn_rc(Parent) parent = tn_rc_new(Parent);
    tn_writing(tn_vec_t(tn_rc_t(Child))) children = tn_cell_write(&parent->value.children);
    for (int i = 0; i < 2; i++)
        tn_vec_push(children, tn_rc_new(Child, tn_clone(parent)));
}

TN_DECLARE(Line);
struct Line {
    tn_gc_t(Line) const previous;
    tn_string text;
};
TN_TYPE(Line, NULL, TN_FIELD(tn_gc_t(Line), previous), TN_FIELD(tn_string, text));

/* Leaves the heap open at exit, with strings that only its objects point to. */
static void collect_lines(void) {
    static tn_gc_heap *heap;
    heap = tn_gc_open((tn_gc_options){0});
    Line *last = NULL;
    for (int i = 0; i < 60000; i++)
        last = tn_gc_new(heap, Line, i % 100 ? last : NULL, tn_string_format("%d", i));
    tn_gc_compact(heap);
    if (strcmp(tn_string_text(&last->previous->text), "59998") == 0)
        puts("passed");
}

int main(int count, char **arguments) {
    tn_local(tn_arena) arena = {0};
    volatile char *text = tn_arena_text(&arena, "abc", 3);
    tn_arena_text(&arena, "def", 3);
    if (strcmp(arguments[count - 1], "past-the-end") == 0)
        return text[4];
    if (strcmp(arguments[count - 1], "after-reset") == 0) {
        tn_arena_reset(&arena);
        return text[0];
    }
    if (strcmp(arguments[count - 1], "collected") == 0) {
        collect_lines();
        return 0;
    }
    leak_family();
    tn_cycles_collect();
    leak_family();
    leak_family();
    return 0;
}
