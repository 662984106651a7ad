/* Ways into libtenure's types, and owners and contexts that lose their types. */
#include <stdlib.h>
#include <string.h>
#include <tenure.h>
#include <unistd.h>

tn_strict;

typedef tn_vec_t(int) Numbers;
TN_MAP(Names, int, tn_string);
TN_DEQUE(tn_string);
TN_ENUM(Value, (Number, long), (Text, tn_string));
TN_MUTEX(tn_string);
TN_MUTEX(tn_str);
TN_MUTEX(tn_box_t(int));
TN_CELL(tn_string);
TN_CHANNEL(int);
void set(size_t *tn_out number);

void length_as_an_output(Numbers *tn_mut v) {
    set(&v->length); //~ unproved
}

void lengths_swapped(Numbers *tn_mut a, Numbers *tn_mut b) {
    tn_swap(&a->length, &b->length); //~ unproved
}

void buffers_swapped(Numbers *tn_mut a, Numbers *tn_mut b) {
    tn_swap(&a->data, &b->data); //~ unproved
}

void length_scanned(Numbers *tn_mut v) {
    scanf("%zu", &v->length); //~ unproved
}

void length_through_a_cast(Numbers *tn_mut v) {
    *(size_t *)v = 9; //~ unproved
}

void bytes_set(Numbers *tn_mut v) {
    memset(v, 1, sizeof v->length); //~ unproved
}

void bytes_copied(Numbers *tn_mut a, const Numbers *tn_ref b) {
    memcpy(a, b, sizeof *a); //~ unproved
}

void bytes_read(Numbers *tn_mut v) {
    fread(v, sizeof *v, 1, stdin); //~ unproved
}

void buffer_resized(Numbers *tn_mut v) {
    v->data = tn_realloc(v->data, 4, 4); //~ unproved
}

void literal(void) {
    tn_box(tn_string) text = tn_new(tn_string, .length = 3); //~ unproved
}

void map_length(Names *tn_mut names) {
    names->length--; //~ unproved
}

void map_table(Names *tn_mut names) {
    names->tn_table_.room = 99; //~ unproved
}

void key_moved(Names *tn_mut names) {
    tn_map_each_mut(Names, entry, names) {
        tn_local(tn_string) stolen = entry->value; //~ move-out-of-borrow use-after-move
    }
}

void deque_items(tn_deque_t(tn_string) *tn_mut texts) {
    puts(texts->tn_items_->data); //~ unproved
}

void tag_in_a_literal(void) {
    tn_local(Value) value = {.tag = Value_Text, .tn_as_Number = 8}; //~ unproved
}

void payload_read(const Value *tn_ref value) {
    puts(value->tn_as_Text.data); //~ unproved
}

void payload_kept_over_a_change(Value *tn_mut value) {
    long *tn_mut number = &tn_as(*value, Number);
    tn_replace(Value, value, tn_make(Value, Text, tn_string_format("a"))); //~ move-while-borrowed
    *number = 8;
}

void arena_cursor(tn_arena *tn_mut arena) {
    arena->cursor = 0; //~ unproved
}

tn_str mutex_copied(const tn_mutex_t(tn_str) *tn_ref mutex) {
    tn_mutex_t(tn_str) copy = *mutex; //~ unproved
    tn_locked(tn_str) text = tn_lock(&copy);
    return *text;
}

void cell_as_bytes(const tn_cell_t(tn_string) *tn_ref cell) {
    const tn_string *tn_ref text = (const tn_string *)((const char *)cell + 8); //~ unproved
    puts(text->data);
}

void guard_of_another_type(const tn_mutex_t(tn_string) *tn_ref mutex) {
    tn_locked(Numbers) numbers = (void *)tn_lock(mutex); //~ unproved
    numbers->data[0] = 1;
}

typedef int *tn_ref Lent;

void guard_with_other_marks(const tn_mutex_t(tn_box_t(int)) *tn_ref mutex) {
    static int number;
    tn_locked(Lent) lent = tn_lock(mutex); //~ unproved
    *lent = &number;
}

void lock_of_a_lookalike(void) {
    struct {
        int value;
    } plain = {0};
    tn_locked(int) number = tn_lock(&plain); //~ unproved
}

static char words[] = "words";
static int one;
static tn_mutex_t(tn_string) greeting = {.value = {5, words, 6}}; //~ unproved
static tn_mutex_t(tn_box_t(int)) boxed = {.value = &one}; //~ unproved
static tn_mutex_t(tn_str) viewed = {.value = {words, 5}};
static const tn_str *tn_ref made_up = (const tn_str *)words; //~ unproved

void locks_them(void) {
    tn_locked(tn_string) text = tn_lock(&greeting);
    tn_locked(tn_box_t(int)) box = tn_lock(&boxed);
    tn_locked(tn_str) view = tn_lock(&viewed);
    puts(made_up->data);
}

void count_from_calloc(void) {
    tn_rc(int) count = calloc(1, sizeof *count); //~ unproved
}

void count_copied(const struct tn_rc_int *tn_ref count) {
    struct tn_rc_int copy = *count; //~ move-out-of-borrow
    tn_rc(int) clone = tn_clone(&copy);
}

void clone_of_a_plain_pointer(const int *tn_ref number) {
    tn_rc(int) clone = tn_clone((const struct tn_rc_int *)number); //~ unproved
}

void sender_from_calloc(void) {
    tn_sender(int) sender = calloc(1, 8); //~ unproved
}

void sender_from_a_box(tn_box_t(int) number) {
    tn_sender(int) sender = (tn_sender_t(int))number; //~ unproved
}

void sender_as_a_receiver(const struct tn_sender_int *tn_ref sender) {
    tn_receiver(int) other = tn_receiver_clone(int, (const struct tn_receiver_int *)sender); //~ unproved
}

void handle_freed(tn_handle_t(int) root) {
    tn_free(root); //~ unproved
}

void heap_freed(tn_gc_heap *tn_own heap) {
    tn_free(heap); //~ unproved
}

struct session {
    char *tn_own name;
};
struct opaque;
struct opaque *tn_own hide(struct opaque *tn_own anything);

struct opaque *tn_own opaque_result(struct session *tn_own session) {
    return (struct opaque *)session; //~ unproved
}

struct session *tn_own opaque_argument(struct opaque *tn_own anything) {
    return (struct session *)anything; //~ unproved
}

void bytes_freed(struct session *tn_own session) {
    char *tn_own bytes = (char *)session; //~ unproved
    free(bytes);
}

void through_an_integer(struct session *tn_own session) {
    free((void *)(uintptr_t)session); //~ unproved
} //~ leak

void through_a_choice(struct session *tn_own session, char *tn_own text, bool which) {
    void *tn_own one = which ? (void *)session : text, *tn_own other = which ? text : (void *)session; //~ unproved
    free(one);
    free(other);
}

void through_a_union(struct session *tn_own session) {
    union {
        struct session *tn_own typed;
        void *tn_own plain;
    } both = {session}; //~ unproved
    free(both.plain); //~ unproved
}

void release(void *tn_own *tn_sink anything);

void through_an_address(struct session *tn_own session) {
    release((void **)&session); //~ unproved
}

void through_a_function(struct session *tn_own session) {
    void (*destroy)(struct session *tn_own) = (void (*)(struct session *))free; //~ signature-mismatch
    destroy(session);
}

void through_the_first_field(struct session *tn_own session) {
    char *tn_own *tn_own name = &session->name; //~ unproved
    free(name);
}

void descriptor_copied(int tn_own descriptor) {
    int copy = descriptor;
    close(descriptor);
    close(copy + 0); //~ unproved
}

void descriptor_that_is_lent(int descriptor) {
    close(descriptor); //~ unproved
}

TN_CLOSURE(Visit, void, int);
void append(tn_string *tn_mut text, int number);
TN_CAPTURE(Visit, tn_string, append, int);
typedef void Callback(void *tn_mut, int);

static void counts(int last, Callback *visit, void *tn_mut context) {
    for (int i = 0; visit && i < last; i++)
        visit(context, i);
}

static void hands_on(Callback *visit, void *tn_mut context) {
    counts(2, visit, context);
    if (flockfile(stdin), context)
        hands_on(visit, context);
}

void elsewhere(Callback *visit, void *tn_mut context);

void keeps_them_together(tn_dyn_mut_t(Visit) visit) {
    counts(3, tn_callback(visit));
    hands_on(tn_callback(visit));
    elsewhere(tn_callback(visit));
    if (visit.self)
        tn_invoke(visit, 1);
}

static void uses_its_own(Callback *visit, void *tn_mut context) {
    long number = 8;
    visit(&number, 1);
}

static void crosses(Callback *a, void *tn_mut first, Callback *b, void *tn_mut second) {
    a(second, 1);
    b(first, 1);
}

static void replaces_it(Callback *visit, void *tn_mut context) {
    static long number;
    context = (char *)context + 8;
    visit(context, 1);
}

static void writes_to_it(Callback *visit, void *tn_mut context) {
    memset(context, 1, 16);
}

static Callback *kept;

static void keeps_the_function(Callback *visit, void *tn_mut context) {
    kept = visit;
}

static void passes_it_on(Callback *visit, void *tn_mut context) {
    uses_its_own(visit, context);
}

void callback_with_another_context(tn_dyn_mut_t(Visit) visit) {
    uses_its_own(tn_callback(visit)); //~ unproved
}

void callbacks_crossed(tn_dyn_mut_t(Visit) a, tn_dyn_mut_t(Visit) b) {
    crosses(tn_callback(a), tn_callback(b)); //~ unproved
}

void context_replaced(tn_dyn_mut_t(Visit) visit) {
    replaces_it(tn_callback(visit)); //~ unproved
}

void context_written(tn_dyn_mut_t(Visit) visit) {
    writes_to_it(tn_callback(visit)); //~ unproved
}

void callback_kept(tn_dyn_mut_t(Visit) visit) {
    keeps_the_function(tn_callback(visit)); //~ unproved
}

void callback_passed_on(tn_dyn_mut_t(Visit) visit) {
    passes_it_on(tn_callback(visit)); //~ unproved
}

void callback_through_a_pointer(tn_dyn_mut_t(Visit) visit,
                                    void (*each)(Callback *, void *tn_mut)) {
    each(tn_callback(visit)); //~ unproved
}

void callback_in_a_struct(tn_dyn_mut_t(Visit) visit, long *tn_mut number) {
    struct {
        Callback *function;
        void *tn_mut context;
    } pair = {tn_callback(visit)}; //~ unproved
    pair.function(number, 1);
}

void callback_of_two_elements(tn_dyn_mut_t(Visit) *tn_mut all, int i) {
    counts(1, tn_callback(all[i++])); //~ unproved
}

void self_written(tn_dyn_mut_t(Visit) visit) {
    memset(visit.self, 1, 16); //~ unproved
}

void self_as_bytes(tn_box_dyn_t(Visit) *tn_mut visit) {
    char *tn_mut bytes = visit->self; //~ unproved
    bytes[8] = 1;
}

void table_called(tn_dyn_mut_t(Visit) visit, long *tn_mut number) {
    visit.vtable->call(number, 1); //~ unproved
}
