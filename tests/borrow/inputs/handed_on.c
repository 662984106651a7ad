/* Borrows that an operation hands on, and owners in arrays, atomics and blocks. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <tenure.h>
#include <time.h>
#include <unistd.h>

tn_strict;

typedef tn_vec_t(int) Numbers;
typedef const char *tn_ref Text;
TN_TYPE(Text);
TN_VEC(Text);
TN_VEC(tn_str);
TN_VEC(tn_box_t(int));
TN_MAP(Views, tn_str, tn_str);
TN_DEQUE(tn_str);
TN_OPTION(tn_str);
TN_RESULT(Found, tn_str, tn_string);
TN_CELL(int);
TN_MUTEX(tn_string);
TN_THREAD(tn_str);
TN_NEST(tn_rc_t(int));
void show(const char *tn_ref text);
int grow(Numbers *tn_mut numbers);
int take(char *tn_own text);
char *tn_own make(void);

void popped_borrow(char *tn_own text) {
    tn_vec(Text) texts = {0};
    tn_vec_push(&texts, text);
    Text popped = tn_vec_pop(&texts);
    free(text); //~ move-while-borrowed
    show(popped);
}

void borrow_in_a_boxed_slice(char *tn_own text) {
    tn_vec(Text) texts = {0};
    tn_vec_push(&texts, text);
    tn_box_slice(Text) slice = tn_vec_into_box(Text, tn_move(texts));
    free(text); //~ move-while-borrowed
    show(slice.data[0]);
}

void borrow_taken_from_a_map(char *tn_own text) {
    tn_local(Views) views = {0};
    tn_str out = {0};
    tn_map_insert(Views, &views, tn_str_from("a"), tn_str_from(text));
    tn_map_take(Views, &views, tn_str_from("a"), &out);
    tn_drop(Views, &views);
    free(text); //~ move-while-borrowed
    show(out.data);
}

void borrow_stored_by_a_loop(Views *tn_mut views, tn_str text) {
    tn_map_each_mut(Views, entry, views) //~ borrow-escapes
        entry->value = text;
}

void borrow_stored_in_an_element(tn_vec_t(Text) *tn_mut texts, Text text) {
    tn_each(each, *texts) //~ borrow-escapes
        *each = text;
}

void borrow_stored_in_a_half(tn_vec_t(Text) *tn_mut texts, Text text) {
    tn_halves_t(Text) halves = tn_split_at_mut(Text, *texts, 1); //~ borrow-escapes
    halves.left.data[0] = text;
}

void borrow_stored_in_a_deque(tn_deque_t(tn_str) *tn_mut texts, tn_str text) {
    *tn_deque_get_mut(tn_str, texts, 0) = text; //~ borrow-escapes
}

void borrow_stored_in_a_payload(tn_option_t(tn_str) *tn_mut option, tn_str text) {
    tn_as(*option, Some) = text; //~ borrow-escapes
}

Found find(tn_str text);

Found borrow_through_try(void) {
    char text[] = "a";
    return tn_make(Found, Ok, tn_try(Found, find(tn_str_from(text)))); //~ outlives-referent
}

Text borrow_unboxed(void) {
    char text[] = "a";
    return tn_unbox(Text, tn_box_from(Text, text)); //~ outlives-referent
}

Text borrow_through_a_weak(void) {
    char text[] = "a";
    tn_rc(Text) strong = tn_rc_from(Text, text); //~ outlives-referent
    tn_weak(Text) weak = tn_downgrade(strong);
    tn_rc(Text) again = tn_upgrade(weak);
    return again->value;
}

Text borrow_through_an_arena(tn_arena *tn_ref arena) {
    char text[] = "a";
    return *tn_arena_from(arena, Text, text); //~ outlives-referent
}

Text borrow_in_an_arena_array(tn_arena *tn_ref arena) {
    Text *tn_mut texts = tn_arena_array(arena, Text, 2);
    char text[] = "a";
    texts[0] = text; //~ outlives-referent
    return texts[0];
}

void arena_text_after_a_rewind(tn_arena *tn_mut arena) {
    tn_arena_mark mark = tn_arena_here(arena);
    Text text = tn_arena_text(arena, "a", 1);
    tn_arena_rewind(arena, mark); //~ mutable-and-shared
    show(text);
}

void point_inside(tn_str *tn_mut tn_from(static) text);

void thread_that_asks_for_more(void) {
    tn_thread(tn_str) thread = tn_spawn(tn_str, point_inside, tn_str_from("a")); //~ signature-mismatch
}

void look(tn_str *tn_mut text);

void scope_lent_a_guarded_text(const tn_mutex_t(tn_string) *tn_ref mutex) {
    tn_scope(scope);
    tn_locked(tn_string) text = tn_lock(mutex);
    tn_scope_spawn(scope, tn_str, look, tn_as_str(*text)); //~ outlives-referent
}

void scope_of_the_caller(tn_scope_t *tn_mut scope) {
    char text[] = "a";
    tn_scope_spawn(scope, tn_str, look, tn_str_from(text)); //~ outlives-referent
}

void scope_lent_a_parameter_copy(tn_string given) {
    tn_scope(scope);
    tn_scope_spawn(scope, tn_str, look, tn_as_str(given));
    tn_drop(tn_string, &given); //~ move-while-borrowed
}

int scope_lent_a_literal(int number) {
    tn_scope(scope);
    tn_scope_spawn(scope, tn_str, look, (tn_str){(char[]){(char)number, 0}, 1}); //~ outlives-referent
    return 0;
}

void element_freed_twice(char *tn_own *tn_mut texts, int i, int j) {
    char *tn_own first = texts[i];
    texts[i] = texts[j]; //~ move-out-of-borrow
    free(first);
}

void element_refilled_elsewhere(char *tn_own *tn_mut texts, int i) {
    free(texts[i]); //~ move-out-of-borrow
    texts[++i] = NULL;
}

int next(int *tn_mut i);

void index_changed_by_the_taker(char *tn_own *tn_mut texts, int i, int *tn_mut other) {
    int take_and_step(char *tn_own text, int *tn_mut index);
    take_and_step(texts[i], &i); //~ move-out-of-borrow
    texts[i] = NULL;
}

void array_moved_along(char *tn_own *tn_mut texts) {
    free(texts[1]); //~ move-out-of-borrow
    texts++;
    texts[1] = NULL;
}

void element_put_back(char *tn_own *tn_mut texts) {
    char *tn_own first = texts[1]; //~ move-out-of-borrow
    texts[1] = texts[1];
    free(first);
}

void element_passed_twice(char *tn_own *tn_mut texts, void (*both)(char *tn_own, char *tn_own)) {
    both(texts[1], texts[1]); //~ move-out-of-borrow
    texts[1] = NULL;
}

void element_replaced_by_itself(char *tn_own *tn_mut texts, char *tn_own (*join)(char *tn_own, char *tn_own)) {
    texts[1] = join(texts[1], texts[1]); //~ move-out-of-borrow
}

void empty(char *tn_own *tn_sink text);

void element_emptied(char *tn_own *tn_mut texts) {
    empty(&texts[1]); //~ move-out-of-borrow
    show(texts[1]);
}

void neighbour_of_a_moved_first(char *tn_own *tn_mut texts, int zero) {
    free(*texts);
    show(texts[zero]); //~ use-after-move
    *texts = NULL;
}

void first_of_a_freed_neighbour(char *tn_own *tn_mut texts, int zero) {
    Text first = *texts;
    free(texts[zero]); //~ move-while-borrowed
    texts[zero] = NULL;
    show(first);
}

void output_read_as_an_array(char *tn_own *tn_out texts, int zero) {
    show(texts[zero]); //~ uninitialized
    *texts = NULL;
}

void range_of_one_owner(char *tn_own text) {
    char *tn_own texts[] = {[0 ... 1] = text}; //~ move-out-of-borrow
    free(tn_move(texts[0]));
    free(tn_move(texts[1]));
}

void owner_chained(char *tn_own text) {
    char *tn_own a, *tn_own b;
    a = b = text;
    free(a);
    free(b); //~ use-after-move
}

void owner_or_else(char *tn_own text) {
    char *tn_own other = text ?: make();
    free(other);
    free(text); //~ use-after-move
}

void owner_loaded_atomically(char *tn_own *tn_mut slot) {
    free(__atomic_load_n(slot, __ATOMIC_RELAXED)); //~ move-out-of-borrow
}

void owner_exchanged_through_a_shared_borrow(char *tn_own *tn_ref slot) {
    free(__atomic_exchange_n(slot, NULL, __ATOMIC_RELAXED)); //~ move-out-of-borrow write-through-shared
}

void atomic_store_beside_growth(Numbers *tn_mut v) {
    __atomic_store_n(&v->data[0], grow(v), __ATOMIC_RELAXED); //~ unsequenced
}

void borrow_from_a_list(int count, ...) {
    va_list list;
    va_start(list, count);
    show(va_arg(list, Text)); //~ unproved
    va_end(list);
}

static void say_later(va_list *tn_mut kept, const char *tn_ref format, ...) {
    va_start(*kept, format);
}

void list_kept(char *tn_own text) {
    va_list kept;
    say_later(&kept, "%s", text); //~ unproved
    free(text);
    vprintf("%s", kept);
}

void resized_while_borrowed(char *tn_own *tn_mut text) {
    Text old = *text;
    *text = tn_realloc(*text, 9, 1); //~ move-while-borrowed
    show(old);
}

void grown_block_of_owners(char *tn_own *tn_own texts) {
    texts = tn_realloc(texts, 64, 8); //~ unproved
    show(texts[5]);
    tn_free(texts);
}

void block_of_borrows_grown(Text *tn_own texts) {
    Text *tn_own grown = realloc(texts, 64); //~ unproved
    if (!grown)
        abort();
    show(grown[5]);
    free(grown);
}

void block_of_numbers_as_borrows(long *tn_own numbers) {
    Text *tn_own texts = realloc(numbers, 64); //~ unproved
    if (!texts)
        abort();
    show(*texts);
    free(texts);
}

void fresh_block_by_choice(bool which) {
    Text *tn_own text = which ? malloc(sizeof *text) : calloc(1, sizeof *text);
    if (text)
        show(*text); //~ uninitialized
    free(text);
}

void fresh_block_by_a_detour(void) {
    void *tn_own bytes = malloc(8);
    Text *tn_own text = bytes; //~ unproved
    if (text)
        show(*text);
    free(text);
}

void fresh_block_lent(void) {
    struct {
        Text text;
    } *tn_own holder = malloc(sizeof *holder);
    if (holder) {
        __typeof__(*holder) *tn_mut alias = holder; //~ uninitialized
        show(alias->text);
    }
    free(holder);
}

void unset_function(bool which) {
    void (*visit)(Text);
    if (which)
        visit = show;
    visit("a"); //~ uninitialized
}

void const_cast_away(Text text) {
    char *tn_mut writable = strchr(text, 'a'); //~ write-through-shared
    *writable = 0;
}

void either_result(char *tn_own a) {
    Text found = strstr(a, "b") ?: "none";
    free(a); //~ move-while-borrowed
    show(found);
}

void count_read_after_unwrapping(tn_rc_t(tn_string) *tn_mut count, tn_string *tn_mut out) {
    Text text = (*count)->value.data;
    tn_try_unwrap(tn_string, count, out); //~ mutable-and-shared
    tn_drop(tn_string, out);
    show(text);
}

void count_lent_and_released(tn_rc_t(int) count) {
    const struct tn_rc_int *tn_ref lent = count;
    tn_release(count); //~ move-while-borrowed
    tn_release(tn_clone(lent));
}

void borrowed_count_released(const struct tn_rc_int *tn_ref count) {
    tn_release((tn_rc_t(int))count); //~ release-of-borrow
}

void count_of_another_type_released(tn_box_t(int) number) {
    tn_release((tn_rc_t(int))number); //~ unproved
}

void vector_of_another_type(tn_vec_t(Text) *tn_mut texts) {
    tn_vec_clear(tn_box_t(int), (tn_vec_t(tn_box_t(int)) *)texts); //~ unproved
}

void count_made_unique_as_another_type(tn_rc_t(long) *tn_mut number) {
    show(*tn_get_mut(Text, (tn_rc_t(Text) *)number)); //~ unproved
}

void slice_of_another_type(tn_vec_t(tn_box_t(int)) *tn_mut boxes) {
    typedef int *tn_ref Lent;
    static int number;
    Lent *tn_mut first = boxes->data; //~ unproved
    *first = &number;
}

void appended_to_itself(tn_string *tn_mut text) {
    Text before = tn_string_text(text);
    tn_string_append_format(text, "%s", before); //~ move-while-borrowed
    show(before);
}

void line_kept(tn_string *tn_mut line) {
    tn_str word = tn_as_str(*line);
    tn_read_line(stdin, line); //~ move-while-borrowed
    show(word.data);
}

void stream_used_after_closing(FILE *tn_own file, tn_string *tn_mut line) {
    FILE *plain = file;
    fclose(file);
    tn_read_line(plain, line); //~ unproved
}

void heap_used_after_closing(tn_gc_heap *tn_own heap) {
    tn_gc_heap *plain = heap;
    tn_gc_close(heap);
    tn_gc_collect(plain); //~ unproved
}

void format_after_release(char *tn_own text) {
    char *plain = text;
    free(text);
    tn_local(tn_string) copy = tn_string_format("%s", plain); //~ unproved
}

void unset_handler(void) {
    jmp_buf copy;
    {
        jmp_buf handler;
        if (!setjmp(handler))
            memcpy(copy, handler, sizeof copy); //~ unproved
    }
    longjmp(copy, 1);
}

static struct __jmp_buf_tag kept_handler;

void handler_copied(void) {
    jmp_buf handler;
    if (!setjmp(handler))
        kept_handler = handler[0]; //~ unproved
}

void break_out_of_an_initialiser(int count) {
    while (count--) {
        tn_box(int) number = tn_new(int, ({ //~ leak
                                        if (count)
                                            break;
                                        1;
                                    }));
    }
}

void assembly(char *tn_own text) {
    Text hidden;
    __asm__("" : "=r"(hidden) : "0"(text)); //~ unproved
    free(text);
    show(hidden); //~ uninitialized
}

void prints();

void call_without_a_prototype(tn_str text) {
    prints(text); //~ unproved
}

void owner_to_a_variadic(tn_string text) {
    void keep(int count, ...);
    keep(1, text); //~ unproved
    tn_drop(tn_string, &text);
}

void exchanges_two_elements(char *tn_own *tn_mut texts, int i, int j) {
    char *tn_own old = texts[i];
    texts[i] = texts[j];
    texts[j] = old;
}

void uses_the_checked_heap(void) {
    char *tn_own text = tn_alloc(8, 1);
    text = tn_realloc(text, 9, 1);
    tn_free(text);
}

void block_of_the_checked_heap(void) {
    Text *tn_own text = tn_alloc(sizeof *text, _Alignof(Text));
    show(*text); //~ uninitialized
    tn_free(text);
}

Text borrow_through_the_checked_heap(void) {
    char text[] = "a";
    return tn_heap_or_abort(text, 2); //~ outlives-referent
}
