/* Operands and initialisers that are right only in the order that they are written in. */
#include <stdlib.h>
#include <string.h>
#include <tenure.h>

tn_strict;

typedef tn_vec_t(int) Numbers;
typedef struct {
    int number;
    const int *tn_ref element;
} Pick;
typedef struct {
    int number;
    char *tn_own text;
} Sized;
typedef struct {
    int a, b;
} Two;
TN_TYPE(Two);
TN_MAP(Ages, int, int);
TN_DEQUE(int);
int grow(Numbers *tn_mut numbers);
int count(const Numbers *tn_ref numbers);
const int *tn_ref first(const Numbers *tn_ref numbers);
int *tn_mut last(Numbers *tn_mut numbers);
int show(const int *tn_ref number);
int both(int a, int b);
int pick(int number, const int *tn_ref element);
int take(char *tn_own text);
int take_sized(Sized sized);
int fill(char *tn_own *tn_out text);
int renew(char *tn_own *tn_mut text);
int resize(Numbers *tn_mut numbers, int size);
int insert(Ages *tn_mut ages);
int push(tn_deque_t(int) *tn_mut numbers);

int list_borrows_after_growing(Numbers *tn_mut v) {
    Pick chosen = {grow(v), &v->data[0]}; //~ unsequenced
    return *chosen.element;
}

int list_calls_after_growing(Numbers *tn_mut v) {
    Pick chosen = {.number = grow(v), .element = first(v)}; //~ unsequenced
    return *chosen.element;
}

int list_against_the_fields(Numbers *tn_mut v) {
    Pick chosen = {.element = first(v), .number = grow(v)}; //~ mutable-and-shared
    return *chosen.element;
}

int list_reads_a_borrow(Numbers *tn_mut v, int n) {
    const int *tn_ref element = first(v);
    int both[] = {*element, n, grow(v)}; //~ unsequenced
    return both[0];
}

int list_reads_and_releases(char *tn_own text) {
    Two two = {*text, take(text)}; //~ unsequenced
    return two.a;
}

int list_releases_a_literal(char *tn_own text) {
    return (Two){*text, take_sized((Sized){0, text})}.a; //~ unsequenced
}

int list_unboxes(tn_box_t(int) number) {
    return (Two){*number, tn_unbox(int, number)}.a; //~ unsequenced
}

int list_fills_first(void) {
    char *tn_own text;
    Two two = {fill(&text), *text}; //~ unsequenced
    return two.b + take(text);
}

int nested_list(Numbers *tn_mut v) {
    Pick picks[] = {{grow(v)}, {0, first(v)}}; //~ unsequenced
    return *picks[1].element;
}

void list_of_a_box(char *tn_own text) {
    tn_box(Two) two = tn_new(Two, .a = (int)strlen(text), .b = take(text)); //~ unsequenced
}

int argument_reads_a_borrow(Numbers *tn_mut v) {
    const int *tn_ref element = first(v);
    return both(*element, grow(v)); //~ unsequenced
}

int argument_passes_a_borrow(Numbers *tn_mut v) {
    const int *tn_ref element = &v->data[0];
    return both(show(element), grow(v)); //~ unsequenced
}

int sum_of_a_borrow_and_a_release(char *tn_own text) {
    const char *tn_ref rest = text + 1;
    return *rest + take(text); //~ unsequenced
}

int comparison_with_a_borrow(Numbers *tn_mut v) {
    const int *tn_ref element = first(v);
    if (*element < grow(v)) //~ unsequenced
        return 1;
    return 0;
}

int index_from_a_borrow(Numbers *tn_mut v, int *tn_mut counts) {
    const int *tn_ref element = first(v);
    counts[*element] = grow(v); //~ unsequenced
    return 0;
}

int borrow_in_one_arm(Numbers *tn_mut v, int which) {
    const int *tn_ref element = first(v);
    return both(which ? *element : 0, grow(v)); //~ unsequenced
}

int element_read_first(Numbers *tn_mut v) {
    return v->data[0] + grow(v); //~ unsequenced
}

int element_passed_on(Numbers *tn_mut v) {
    return show(v->data) + grow(v); //~ unsequenced
}

int result_passed_on(Numbers *tn_mut v) {
    return both(show(first(v)), grow(v)); //~ unsequenced
}

int text_measured_and_renewed(char *tn_own *tn_mut text) {
    return (int)strlen(*text) + renew(text); //~ unsequenced
}

int argument_fills_first(void) {
    char *tn_own text;
    int sum = both(fill(&text), (int)strlen(text)); //~ unsequenced
    return sum + take(text);
}

#define PICK_LATE(v) pick((grow(v), 1), &(v)->data[0])
#define STORE_LATE(v) (*(v)->data = (grow(v), 1))

int comma_in_a_macro(Numbers *tn_mut v) {
    return PICK_LATE(v); //~ unsequenced
}

void store_in_a_macro(Numbers *tn_mut v) {
    STORE_LATE(v); //~ unsequenced
}

void store_through_a_result(Numbers *tn_mut v) {
    *last(v) = grow(v); //~ two-mutable-borrows
}

void store_to_an_entry(Ages *tn_mut ages) {
    *tn_map_entry(Ages, ages, 1) = insert(ages); //~ two-mutable-borrows
}

int value_of_a_map(Ages *tn_mut ages) {
    return insert(ages) + *tn_map_get(Ages, ages, 1) * 2; //~ unsequenced
}

int element_of_a_deque(tn_deque_t(int) *tn_mut numbers) {
    return both(*tn_deque_get(int, numbers, 0) + 1, push(numbers)); //~ unsequenced
}

struct table {
    int (*call)(int);
};
int reload(struct table *tn_own *tn_mut table);

int callee_in_what_is_replaced(struct table *tn_own *tn_mut table) {
    return (*table)->call(reload(table)); //~ unsequenced
}

int offset_by_a_comma(Numbers *tn_mut v) {
    return *(v->data + (grow(v), 0)); //~ unsequenced
}

int index_by_a_comma(Numbers *tn_mut v) {
    return v->data[(grow(v), 0)]; //~ unsequenced
}

Sized measures_what_it_keeps(char *tn_own text) {
    return (Sized){(int)strlen(text), text};
}

int lists_whole_steps(Numbers *tn_mut v) {
    int all[] = {v->data[0], grow(v), show(first(v)), tn_vec_pop(v), count(v)};
    return all[0];
}

int ends_a_borrow_within_its_operand(Numbers *tn_mut v, int n) {
    const int *tn_ref element = first(v);
    return both(resize(v, show(element)), both(n, n));
}

void stores_at_what_a_borrow_says(Numbers *tn_mut v) {
    const int *tn_ref element = first(v);
    v->data[show(element)] = both(1, 2);
}

struct cursor {
    const char *tn_ref text;
    int at;
};
int advance(struct cursor *tn_mut cursor);

int reads_what_is_only_borrowed(struct cursor *tn_mut cursor) {
    return cursor->text[0] + advance(cursor);
}

struct both {
    int before;
    int *tn_mut number;
    int other;
};

int lends_without_a_call(Numbers *tn_mut v, Sized sized) {
    struct both all = {v->data[0], v->data, both(1, 2)};
    return all.before + (Two){sized.number, take_sized(sized)}.a;
}
