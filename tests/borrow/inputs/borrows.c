/* A borrow cannot outlive its referent, and a mutable borrow cannot be aliased. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure/annotations.h>

struct point {
    int x, y;
};
int flip(void);

void compute(const int *tn_ref input, int *tn_mut output);

void computes_in_place(int x, int y) {
    compute(&x, &y);
    compute(&x, &x); //~ mutable-and-shared
}

void aliases_an_unannotated_pointer(int *p) {
    compute(p, p); //~ mutable-and-shared
}

void borrow_ends_at_its_last_use(int x) {
    int *tn_mut a = &x;
    *a = 1;
    int *tn_mut b = &x;
    *b = 2;
}

void two_at_once(int x) {
    int *tn_mut a = &x;
    int *tn_mut b = &x; //~ two-mutable-borrows
    *a = *b;
}

void fields_are_disjoint(struct point *tn_mut p) {
    compute(&p->x, &p->y);
}

void elements_are_not(int *tn_mut numbers) {
    compute(&numbers[0], &numbers[1]); //~ mutable-and-shared
}

void union_members_are_not(void) {
    union {
        int a, b;
    } both = {0};
    compute(&both.a, &both.b); //~ mutable-and-shared
}

void copying_reborrows(int *tn_mut a) {
    int *tn_mut b = a;
    *b = 1;
    *a = 2;
}

void uses_the_original_too_early(int *tn_mut a) {
    int *tn_mut b = a;
    *a = 2; //~ assign-while-borrowed
    *b = 1;
}

void casts_const_away(const int *tn_ref a) {
    *(int *)a = 1; //~ write-through-shared
}

void set(struct point *tn_mut p, int x);

void reads_before_lending(struct point p) {
    set(&p, p.y);
}

int outlives_a_block(void) {
    const int *tn_ref r;
    {
        int x = 1;
        r = &x; //~ outlives-referent
    }
    return *r;
}

int outlives_a_turn(void) {
    int first = 0, sum = 0;
    const int *tn_ref last = &first;
    while (flip()) {
        int next = flip();
        sum += *last;
        last = &next; //~ outlives-referent
    }
    return sum;
}

const int *tn_ref either(const int *tn_ref a, const int *tn_ref b) {
    return flip() ? a : b;
}

const int *tn_ref tn_from(a) first(const int *tn_ref a, const int *tn_ref b) {
    if (*b)
        return b; //~ borrow-escapes
    return a;
}

int result_borrows_all(int a, int b) {
    const int *tn_ref r = either(&a, &b);
    b++; //~ assign-while-borrowed
    return *r;
}

int result_borrows_one(int a, int b) {
    const int *tn_ref r = first(&a, &b);
    b++;
    return *r;
}

const char *tn_ref tn_from(static) name_of(const int *tn_ref code) {
    return *code ? "error" : "fine";
}

static const char *tn_ref latest;

void keeps_a_parameter(const char *tn_ref text) {
    latest = text; //~ borrow-escapes
}

void keeps_what_lasts(const char *tn_ref tn_from(static) text) {
    latest = text;
}

void gives_a_local_for_ever(void) {
    char text[] = "short";
    keeps_what_lasts("long");
    keeps_what_lasts(text); //~ outlives-referent
}

struct cursor {
    const char *tn_ref at;
};

struct cursor cursor_at(const char *tn_ref text) {
    return (struct cursor){text};
}

const char *tn_ref tn_from(*cursor) next_word(struct cursor *tn_mut cursor) {
    const char *tn_ref start = cursor->at;
    while (*cursor->at > ' ')
        cursor->at++;
    return start;
}

void holds_two_words(char *tn_own text) {
    struct cursor cursor = cursor_at(text);
    const char *tn_ref a = next_word(&cursor), *tn_ref b = next_word(&cursor);
    printf("%s %s\n", a, b);
    free(text);
}

void frees_under_a_struct(char *tn_own text) {
    struct cursor cursor = cursor_at(text);
    free(text); //~ move-while-borrowed
    puts(next_word(&cursor));
}

void follows_a_library_result(char *tn_own text) {
    const char *tn_ref colon = strchr(text, ':');
    free(text); //~ move-while-borrowed
    puts(colon);
}

struct parser;
struct parser *tn_own tn_from(text) parser_new(const char *tn_ref text);
void parser_free(struct parser *tn_own parser);

void frees_under_an_opaque_struct(char *tn_own text) {
    struct parser *tn_own parser = parser_new(text);
    free(text); //~ move-while-borrowed
    parser_free(parser);
}

size_t walks_a_string(const char *tn_ref text) {
    const char *tn_ref end = text;
    while (*end)
        end++;
    return end - text;
}

void copies_a_string(char *tn_mut to, const char *tn_ref from) {
    while ((*to++ = *from++))
        continue;
}

int adds_through_a_borrow(int x) {
    int *tn_mut same = &x;
    x += *same;
    return x;
}

struct cursor tn_from(a) cursor_at_the_wrong_one(const char *tn_ref a, const char *tn_ref b) {
    return (struct cursor){*a ? a : b}; //~ borrow-escapes
}

void assigns_itself(const struct point *tn_ref p) {
    ((struct point *)p)->x = ((struct point *)p)->x; //~ write-through-shared
}
