/* Strict code stays outside libtenure's types, and keeps each owner's type. */
#include <stdlib.h>
#include <tenure.h>

tn_strict;

size_t changes_a_vector(tn_vec_t(tn_string) *tn_mut names) {
    names->length++;                        //~ unproved
    size_t *tn_mut room = &names->capacity; //~ unproved
    *room = 9;
    tn_free(tn_move(names->data[0].data)); //~ unproved
    tn_vec(int) made_up = {.length = 1};   //~ unproved
    names->data[0].data[0] = 'a';
    return names->length + names->data[0].length;
}

typedef struct {
    size_t count;
    tn_string names[];
} Names;
TN_TYPE(Names, NULL, TN_TAIL(tn_string, names, count));

void changes_a_tail(void) {
    tn_box(Names) names = tn_new_tail(Names, 2);
    names->count = 3; //~ unproved
}

TN_CELL(tn_string);

void reads_a_cell(const tn_cell_t(tn_string) *tn_ref cell) {
    puts(tn_string_text(&cell->value)); //~ unproved
    tn_reading(tn_string) text = tn_cell_read(cell);
    puts(tn_string_text(text));
}

void forges_guards(const tn_cell_t(tn_string) *tn_ref cell, const tn_string *tn_ref plain) {
    tn_reading(tn_string) real = tn_cell_read(cell);
    tn_reading(tn_string) copy = real;                 //~ unproved
    tn_reading(tn_string) wrong = tn_cell_write(cell); //~ unproved
    tn_reading(tn_string) none = NULL;
    none = plain;                  //~ unproved
    tn_rc_release_((void *)plain); //~ unproved
}

struct base {
    int kind;
};
struct derived {
    struct base base;
    char *tn_own name;
};
void destroy(void *tn_own anything);
void destroy_base(struct base *tn_own base);

void loses_types(struct derived *tn_own a, struct derived *tn_own b, struct derived *tn_own c,
                 tn_rc_t(int) count, int *tn_own number) {
    destroy(a);                     //~ unproved
    destroy_base((struct base *)b); //~ unproved
    destroy_base(&c->base);         //~ unproved
    free(count);                    //~ unproved
    destroy(number);
}

void *tn_own loses_it_to_realloc(struct derived *tn_own tn_if(result) block) {
    return realloc(block, 99); //~ unproved
}

typedef struct {
    char *tn_own kept, *tn_own released;
} Half;

static void half_drop(Half *tn_mut half) {
    free(tn_move(half->released));
} //~ leak
TN_TYPE(Half, half_drop);
