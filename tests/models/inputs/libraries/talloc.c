/* packages: talloc */
#include <stdlib.h>
#include <talloc.h>

static volatile int sink, yes = 1;

struct order {
    char *drink;
};

static char *label(TALLOC_CTX *owner) {
    return talloc_asprintf(owner, "tea for %d", yes);
}

void fine_children_go_with_their_parent(void) {
    TALLOC_CTX *scratch = talloc_new(NULL);
    if (!scratch)
        return;
    char *text = label(scratch);
    sink = text && talloc_strdup(text, "milk");
    talloc_free(scratch);
}

void fault_context(void) {
    TALLOC_CTX *scratch = talloc_new(NULL);
    if (yes)
        return; //~ leak
    talloc_free(scratch);
}

void fault_no_parent(void) {
    char *text = label(NULL);
    sink = text && text[0];
} //~ leak

void fault_child_of_released(void) {
    TALLOC_CTX *scratch = talloc_new(NULL);
    if (!scratch)
        return;
    char *text = label(scratch);
    talloc_free(scratch);
    sink = text && text[0]; //~ use-after-free
}

void fault_grandchild(void) {
    TALLOC_CTX *outer = talloc_new(NULL), *inner = outer ? talloc_new(outer) : NULL;
    char *text = inner ? label(inner) : NULL;
    talloc_free(outer);
    sink = text && text[0]; //~ use-after-free
}

static char *moved_out(TALLOC_CTX *owner) {
    TALLOC_CTX *scratch = talloc_new(NULL);
    if (!scratch)
        return NULL;
    char *text = label(scratch);
    char *result = talloc_move(owner, &text);
    talloc_free(scratch);
    return result;
}

void fine_moved(void) {
    TALLOC_CTX *owner = talloc_new(NULL);
    char *text = owner ? moved_out(owner) : NULL;
    sink = text && text[0];
    talloc_free(owner);
}

static void adopt(TALLOC_CTX *owner, char *text) {
    talloc_steal(owner, text);
}

void fine_stolen_by_a_callee(void) {
    TALLOC_CTX *owner = talloc_new(NULL), *scratch = talloc_new(NULL);
    char *text = owner && scratch ? label(scratch) : NULL;
    adopt(owner, text);
    talloc_free(scratch);
    sink = text && text[0];
    talloc_free(owner);
}

void fault_field_is_left_behind(void) {
    TALLOC_CTX *owner = talloc_new(NULL), *scratch = talloc_new(NULL);
    struct order *order = owner && scratch ? talloc_zero(scratch, struct order) : NULL;
    if (order) {
        order->drink = label(scratch);
        talloc_steal(owner, order);
    }
    talloc_free(scratch);
    sink = order && order->drink && order->drink[0]; //~ use-after-free
    talloc_free(owner);
}

void fault_released_as_memory(void) {
    free(label(NULL)); //~ invalid-free
}
