/* The types and helpers that the functions of bench/borrow/library.py use. All of it is strict. */
#include <stdlib.h>
#include <string.h>
#include <tenure.h>

/* In driver.c. */
bool flip(void);
int show(const char *tn_ref text);
int show_str(tn_str text);

static inline tn_string fresh(void) {
    return tn_string_from(tn_str_from("some text"));
}

static inline int show_string(const tn_string *tn_ref text) {
    return show(tn_string_text(text));
}

static inline int renew(tn_string *tn_mut text) {
    tn_replace(tn_string, text, fresh());
    return 0;
}

static inline int show_last(int first, const char *tn_ref text) {
    return first + show(text);
}

static inline int show_first(const char *tn_ref text, int last) {
    return show(text) + last;
}

static inline int add(int a, int b) {
    return a + b;
}

typedef struct {
    int number;
    const char *tn_ref text;
} Pair;

static inline tn_string copy_string(const tn_string *tn_ref text) {
    return tn_string_from(tn_as_str(*text));
}

static inline int by_text(const tn_string *tn_ref a, const tn_string *tn_ref b) {
    return tn_str_compare(tn_as_str(*a), tn_as_str(*b));
}

static inline int grow(tn_vec_t(tn_string) *tn_mut texts) {
    for (int i = 0; i < 9; i++)
        tn_vec_insert(texts, 0, fresh());
    return 0;
}

static inline tn_vec_t(tn_string) several(void) {
    tn_vec(tn_string) texts = {0};
    tn_vec_push(&texts, fresh());
    tn_vec_push(&texts, fresh());
    return tn_move(texts);
}

TN_ENUM(Value, (Nothing), (Text, tn_string), (View, tn_str));
TN_MAP(Texts, int, tn_string);
TN_MAP(Views, tn_str, int);
TN_DEQUE(tn_string);
TN_DEQUE(tn_str);
TN_VEC(tn_str);
TN_CELL(tn_string);
TN_CELL(tn_str);
TN_MUTEX(tn_string);
TN_MUTEX(tn_str);
TN_THREAD(tn_string);
TN_CHANNEL(tn_string);
TN_CHANNEL(tn_str);

static inline int fill_map(Texts *tn_mut texts) {
    for (int i = 0; i < 20; i++)
        tn_map_insert(Texts, texts, i, fresh());
    return 0;
}

static inline int fill_deque(tn_deque_t(tn_string) *tn_mut texts) {
    for (int i = 0; i < 9; i++)
        tn_deque_push_front(tn_string, texts, fresh());
    return 0;
}

static inline void work(tn_string *tn_mut text) {
    renew(text);
}

/* Reads its borrow when it is dropped, and as a closure. */
typedef struct {
    tn_str view;
} Echo;

static inline void echo(Echo *tn_mut self) {
    show_str(self->view);
}
TN_TYPE(Echo, echo);
TN_THREAD(Echo);
TN_CLOSURE(Action, void);
TN_CAPTURE(Action, Echo, echo);
TN_CAPTURE(Action, tn_string, work);

static inline void call_back(void (*function)(void *tn_mut), void *tn_mut context) {
    function(context);
}

static inline void call_astray(void (*function)(void *tn_mut), void *tn_mut context) {
    long numbers[] = {8, 8, 8};
    function(context ? numbers : NULL);
}

typedef struct {
    tn_string text;
} Object;
TN_TYPE(Object, NULL, TN_FIELD(tn_string, text));

static inline int renew_object(tn_gc_t(Object) object) {
    return renew(&object->text);
}
