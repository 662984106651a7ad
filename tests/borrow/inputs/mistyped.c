/* Descriptions, cleanups and macros that act on a value as what it is not. */
#include <stdlib.h>
#include <tenure.h>

tn_strict;

typedef int *tn_ref Lent;
TN_TYPE(Lent);
TN_NEST(tn_box_t(int));
void show(const char *tn_ref text);

typedef const char *tn_ref Label;
static void label_drop(Label *tn_mut label) {
    show(*label);
}
TN_TYPE(Label, label_drop); //~ bad-description

void delete_as_another_type(int *tn_ref number) {
    tn_delete(tn_box_t(int), tn_box_from(Lent, number)); //~ unproved
}

void delete_as_a_borrow(void) {
    tn_delete(Lent, tn_box_from(tn_box_t(int), tn_new(int, 1))); //~ unproved
}

void drop_as_another_type(int *tn_ref number) {
    tn_drop(tn_box_t(int), &number); //~ unproved
}

void replace_as_another_type(int *tn_ref number) {
    tn_replace(tn_box_t(int), &number, NULL); //~ unproved
}

void swap_of_two_types(int *tn_ref number) {
    tn_box(int) box = NULL;
    tn_swap(&box, &number); //~ outlives-referent release-of-borrow
}

void unbox_as_another_type(int *tn_ref number) {
    tn_box(int) box = tn_unbox(tn_box_t(int), tn_box_from(Lent, number)); //~ borrow-escapes unproved
}

void release(char *tn_own *tn_sink text);
void release_plainly(char **text);
void look(char *tn_own const *tn_ref text);
void renew(char *tn_own *tn_mut text);
void take(char *tn_own *tn_own text);

void cleanup_releases_a_borrow(char *tn_mut text) {
    __attribute__((cleanup(release))) char *tn_mut alias = text; //~ unproved
}

void cleanup_releases_a_plain_pointer(char *tn_mut text) {
    __attribute__((cleanup(release))) char *alias = text; //~ unproved
}

void cleanup_without_marks(char *tn_mut text) {
    __attribute__((cleanup(release_plainly))) char *tn_mut alias = text; //~ unproved
}

void cleanup_that_keeps(char *tn_own text) {
    __attribute__((cleanup(renew))) char *tn_own kept = text;
} //~ leak

void cleanup_that_frees_the_variable(char *tn_own text) {
    __attribute__((cleanup(take))) char *tn_own kept = text; //~ release-of-borrow
} //~ leak

void cleanup_of_the_library(int *tn_ref number) {
    __attribute__((cleanup(tn_drop_tn_box_int))) int *tn_ref alias = number; //~ unproved
}

void print_at_the_end(const char *tn_ref const *tn_ref text);

void cleanup_after_its_referent(void) {
    __attribute__((cleanup(print_at_the_end))) const char *tn_ref last = "static";
    char text[] = "a";
    last = text; //~ outlives-referent
}

void remember(const int *tn_ref tn_from(static) number);

void cleanup_that_keeps_the_address(void) {
    __attribute__((cleanup(remember))) int number = 1; //~ outlives-referent
}

#define Peek_methods TN_METHOD_MUT(void, peek)
TN_TRAIT(Peek);
void owned_peek(tn_box_t(int) *tn_mut self);
TN_IMPL(Peek, tn_box_t(int), owned);

void object_of_another_type(int *tn_ref number) {
    tn_dyn_mut_t(Peek) object = tn_dyn_mut(Peek, tn_box_t(int), &number); //~ unproved
    tn_call(object, peek);
}

void owned_object_of_another_type(void) {
    static int number;
    tn_box_dyn(Peek) object = tn_into_dyn(Peek, tn_box_t(int), tn_box_from(Lent, &number)); //~ unproved
}

typedef struct {
    const char *tn_ref text;
} View;
TN_TYPE(View);

#define Named_methods TN_METHOD(const char *tn_ref tn_from(*1), name)
TN_TRAIT(Named);
const char *tn_ref tn_from(*self) view_name(const View *tn_ref self);
TN_IMPL(Named, View, view);

void result_from_what_an_object_holds(char *tn_own text) {
    View view = {text};
    tn_dyn_t(Named) object = tn_dyn(Named, View, &view);
    const char *tn_ref name = tn_call(object, name);
    free(text); //~ move-while-borrowed
    show(name);
}

TN_DECLARE(Fork);
struct Fork {
    tn_gc_t(Fork) const ways[2];
};
TN_TYPE(Fork, NULL, TN_FIELD(tn_gc_t(Fork), ways[0])); //~ bad-description

typedef struct {
    tn_rc_t(int) count;
} Inner;
TN_TYPE(Inner, NULL, TN_FIELD(tn_rc_t(int), count));
typedef struct {
    Inner inner;
} Outer;
TN_TYPE(Outer, NULL, TN_FIELD(Inner, inner), TN_FIELD(tn_rc_t(int), inner.count)); //~ bad-description

typedef struct {
    tn_rc_t(int) counts[2];
} Repeated;
TN_TYPE(Repeated, NULL, TN_FIELD(tn_rc_t(int), counts[0]), TN_FIELD(tn_rc_t(int), counts[0])); //~ bad-description

typedef struct {
    Lent numbers[1];
} Element;
TN_TYPE(Element, NULL, TN_FIELD(tn_box_t(int), numbers[0])); //~ bad-description

typedef struct {
    Inner inners[2];
} Deep;
TN_TYPE(Deep, NULL, TN_FIELD(tn_rc_t(int), inners[1].count)); //~ bad-description

typedef struct {
    tn_box_t(int) numbers[2];
} Each;
TN_TYPE(Each, NULL, TN_FIELD(tn_box_t(int), numbers[0]), TN_FIELD(tn_box_t(int), numbers[1]));

typedef struct {
    union {
        long number;
        tn_box_t(int) box;
    };
} Either;
TN_TYPE(Either, NULL, TN_FIELD(tn_box_t(int), box));

void listed_member_of_a_union(void) {
    tn_local(Either) either = {.number = 1}; //~ unproved
}

typedef struct {
    tn_box_t(int) number;
} Shared;
static void shared_drop(Shared *tn_sink shared) {
    tn_delete(int, shared->number);
}
typedef Shared Listing;
TN_TYPE(Listing, shared_drop, TN_FIELD(tn_box_t(int), number)); //~ bad-description
TN_TYPE(Shared, shared_drop);

void wrong_drop(tn_box_t(int) *tn_sink number);
typedef int *tn_ref Dropped;
TN_TYPE(Dropped, wrong_drop); //~ bad-description

typedef struct {
    char *tn_own name;
} Session;
TN_RESOURCE(Shallow, Session *, free); //~ leak

int peeks(const Session *tn_ref session);
TN_RESOURCE(Unreleased, Session *, peeks); //~ leak

typedef struct {
    size_t count;
    tn_string names[];
} Names;
TN_TYPE(Names, NULL, TN_TAIL(tn_string, names, count));

void tail_on_the_stack(void) {
    tn_local(Names) names = {3}; //~ unproved
}

void tails_swapped(Names *tn_mut a, Names *tn_mut b) {
    tn_swap(a, b); //~ unproved
}

uint64_t hash_view(const View *tn_ref tn_from(static) view, uint64_t seed);
bool same_view(const View *tn_ref a, const View *tn_ref b);
TN_KEY(View, hash_view, same_view); //~ signature-mismatch

TN_THREAD(int);
void frees(int *tn_own number);

void thread_function(void) {
    tn_thread(int) thread = tn_spawn(int, frees, 1); //~ signature-mismatch
}

int keeps(const int *tn_ref tn_from(static) a, const int *tn_ref b);

void comparator(tn_vec_t(int) *tn_mut numbers) {
    tn_sort(int, *numbers, keeps); //~ signature-mismatch
}
