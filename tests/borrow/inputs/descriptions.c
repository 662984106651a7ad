/* TN_TYPE and TN_IMPL are held to the annotations, in any file. */
#include <stdlib.h>
#include <tenure.h>

typedef struct {
    tn_string first, last;
} Name;
TN_TYPE(Name, NULL, TN_FIELD(tn_string, first), TN_FIELD(tn_string, last));

typedef Name Forgetful;
TN_TYPE(Forgetful, NULL, TN_FIELD(tn_string, first)); //~ bad-description

typedef struct {
    Name names[2];
    struct {
        tn_string text;
    } note;
} Nested;
TN_TYPE(Nested, NULL, TN_FIELD(Name, names), TN_FIELD(tn_string, note.text));

typedef Nested Shallow;
TN_TYPE(Shallow, NULL, TN_FIELD(Name, names)); //~ bad-description

typedef struct {
    tn_string a;
} Twice;
TN_TYPE(Twice, NULL, TN_FIELD(tn_string, a), TN_FIELD(tn_string, a)); //~ bad-description

typedef tn_vec_t(int) Numbers;
TN_TYPE(Numbers); //~ bad-description

typedef tn_box_t(int) Boxed;
TN_TYPE(Boxed); //~ bad-description

typedef struct {
    int *tn_ref number;
} View;
TN_TYPE(View, NULL, TN_FIELD(tn_box_t(int), number)); //~ bad-description

typedef struct {
    int *number;
} Plain;
TN_TYPE(Plain, NULL, TN_FIELD(tn_box_t(int), number));

TN_DECLARE(Pair);
struct Pair {
    tn_gc_t(Pair) const left, right;
};
TN_TYPE(Pair, NULL, TN_FIELD(tn_gc_t(Pair), left)); //~ bad-description

typedef struct {
    char *tn_own text;
} Text;

static void text_drop(Text *tn_sink text) {
    free(text->text);
}
TN_TYPE(Text, text_drop);

typedef Text Marked;
static void marked_free(Marked *tn_own text) {
    free(text->text);
    free(text);
}
TN_TYPE(Marked, marked_free); //~ bad-description

typedef struct {
    int number;
} Unmarked;
static void unmarked_free(Unmarked *value) {
    free(value);
}
TN_TYPE(Unmarked, unmarked_free); //~ bad-description

typedef struct {
    tn_box_t(int) number;
} Both;
static void both_drop(Both *tn_sink both) {
    tn_delete(int, both->number); //~ move-out-of-borrow
}
TN_TYPE(Both, both_drop, TN_FIELD(tn_box_t(int), number));

#define Sink_methods TN_METHOD(void, put, char *tn_mut)
TN_TRAIT(Sink);

void lends_put(const int *tn_ref self, char *tn_mut text);
void takes_put(const long *tn_ref self, char *tn_own text);
TN_IMPL(Sink, int, lends);
TN_IMPL(Sink, long, takes); //~ signature-mismatch

void apply(void (*visit)(char *tn_mut), char *tn_mut text);
void (*alike)(void (*)(char *tn_mut), char *tn_mut) = apply;
void (*unlike)(void (*)(char *tn_own), char *tn_mut) = apply; //~ signature-mismatch
