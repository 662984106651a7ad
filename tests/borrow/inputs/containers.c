/* Enums, maps, deques, closures and text are proved like the rest of the library. */
#include <tenure.h>

tn_strict;

TN_ENUM(Value, (Nothing), (Number, int), (Text, tn_string), (View, tn_str));
TN_RESULT(Loaded, tn_string, int);
Loaded load(void);

void changes_the_variant_under_a_borrow(Value *tn_mut value) {
    const char *tn_ref text = tn_string_text(&tn_as(*value, Text));
    tn_replace(Value, value, tn_make(Value, Number, 1)); //~ move-while-borrowed
    puts(text);
}

void goes_round_the_tag(Value *tn_mut value) {
    value->tag = Value_Text; //~ unproved
    value->tn_as_Number = 1; //~ unproved
    tn_as(*value, Number) = 1;
}

void copies_a_payload(Value *tn_mut value) {
    tn_local(tn_string) taken = tn_move(tn_as(*value, Text));
    tn_local(tn_string) copied = tn_as(*value, Text); //~ move-out-of-borrow
}

void forgets_a_payload(void) {
    Value number = tn_make(Value, Number, 1);
    (void)number;
    Value text = tn_make(Value, Text, tn_string_format("a"));
    (void)text;
} //~ leak

Value holds_a_borrow(void) {
    char text[] = "a";
    return tn_make(Value, View, tn_str_from(text)); //~ outlives-referent
}

Loaded returns_early(void) {
    tn_local(tn_string) first = tn_try(Loaded, load());
    tn_string second = tn_try(Loaded, load());
    tn_local(tn_string) third = tn_try(Loaded, load()); //~ leak
    return tn_make(Loaded, Ok, second);
}

TN_MAP(Names, int, tn_string);
TN_MAP(Counts, tn_str, int);

void inserts_under_a_borrow(Names *tn_mut names) {
    const tn_string *tn_ref name = tn_map_get(Names, names, 1);
    tn_map_insert(Names, names, 2, tn_string_from(tn_as_str(*name)));
    name = tn_map_get(Names, names, 1);
    tn_map_entry(Names, names, 3); //~ move-while-borrowed
    puts(tn_string_text(name));
}

void removes_in_a_loop(Names *tn_mut names) {
    tn_map_each_mut(Names, entry, names)
        tn_string_push(&entry->value, '!');
    tn_map_each(Names, entry, names)
        tn_map_remove(Names, names, entry->key); //~ mutable-and-shared
}

size_t counts_words(tn_str text) {
    tn_local(Counts) counts = {0};
    for (tn_str word; tn_str_split(&text, tn_str_from(" "), &word);)
        ++*tn_map_entry(Counts, &counts, word);
    {
        char sought[] = "a", kept[] = "b";
        tn_map_remove(Counts, &counts, tn_str_from(sought));
        tn_map_insert(Counts, &counts, tn_str_from(kept), 1); //~ outlives-referent
    }
    return counts.length;
}

TN_DEQUE(tn_str);
TN_DEQUE(tn_string);

void pops_a_borrow(tn_deque_t(tn_str) *tn_mut words, tn_deque_t(tn_string) *tn_mut lines) {
    tn_str word = tn_deque_pop_front(tn_str, words);
    tn_deque_push_back(tn_str, words, word);
    tn_deque_push_back(tn_str, words, word);
    const tn_string *tn_ref line = tn_deque_get(tn_string, lines, 0);
    tn_local(tn_string) popped = tn_deque_pop_back(tn_string, lines); //~ mutable-and-shared
    puts(tn_string_text(line));
    tn_deque_push_back(tn_str, words, tn_as_str(popped)); //~ outlives-referent
}

int by_number(const int *tn_ref a, const int *tn_ref b);
int takes(const int *tn_own a, const int *tn_ref b);

void sorts_and_splits(tn_vec_t(int) *tn_mut numbers) {
    tn_sort(int, *numbers, by_number);
    tn_sort(int, *numbers, takes); //~ signature-mismatch
    tn_halves_t(int) halves = tn_split_at_mut(int, *numbers, 1);
    tn_swap(&tn_at(halves.left, 0), &tn_at(halves.right, 0));
    tn_vec_push(numbers, 1); //~ move-while-borrowed
    tn_at(halves.left, 0) = 1;
}

void keeps_a_line(FILE *tn_mut file) {
    tn_local(tn_string) line = {0};
    tn_str last = {0};
    while (tn_read_line(file, &line)) //~ move-while-borrowed
        last = tn_str_equal(last, tn_str_from("")) ? tn_str_trim(tn_as_str(line)) : last;
}

TN_CLOSURE(Visit, void, char *tn_mut);
void lends(tn_str *tn_mut captured, char *tn_mut text);
void consumes(int *tn_mut captured, char *tn_own text);
TN_CAPTURE(Visit, tn_str, lends, char *tn_mut);
TN_CAPTURE(Visit, int, consumes, char *tn_own); //~ signature-mismatch

void each(void (*visit)(void *tn_mut, char *tn_mut), void *tn_mut context);

tn_box_dyn_t(Visit) captures_a_local(void) {
    char text[] = "a", other[] = "b";
    tn_str view = tn_str_from(text);
    tn_dyn_mut_t(Visit) lent = tn_dyn_mut(Visit, tn_str, &view);
    tn_invoke(lent, other);
    each(tn_callback(lent));
    return tn_closure(Visit, tn_str, other, 1); //~ outlives-referent
}
