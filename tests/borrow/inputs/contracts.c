/* Out-parameters, transfers that depend on success, function pointers, and unannotated callees. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure/annotations.h>

char *tn_own make(void);
int flip(void);

int load(char *tn_own *tn_out tn_if(result == 0) text) {
    if (flip())
        return -1;
    *text = make();
    return 0;
}

int forgets_to_fill(char *tn_own *tn_out tn_if(result == 0) text) {
    if (flip())
        return 0; //~ uninitialized
    *text = make();
    return 0;
}

void tests_the_status(void) {
    char *tn_own text;
    int status = load(&text);
    if (status != 0)
        return;
    free(text);
}

void ignores_the_status(void) {
    char *tn_own text;
    load(&text);
    free(text); //~ uninitialized
}

void fills_over_an_owner(char *tn_own text) {
    load(&text); //~ leak
    free(text);
}

bool add(char *tn_own tn_if(result) item);

void releases_on_failure(char *tn_own item) {
    if (!add(item))
        free(item);
}

void releases_on_success(char *tn_own item) {
    if (add(item))
        free(item); //~ use-after-move
    else
        free(item);
}

void assumes_success(char *tn_own item) {
    add(item);
} //~ leak

bool passes_the_status_on(char *tn_own tn_if(result) item) {
    return add(item);
}

bool turns_the_status_round(char *tn_own tn_if(result) item) {
    return !add(item); //~ broken-condition leak
}

struct handlers {
    void (*consume)(char *tn_own text);
    void (*visit)(const char *tn_ref text);
};

void calls_through_pointers(const struct handlers *tn_ref handlers, char *tn_own text) {
    handlers->visit(text);
    handlers->consume(text);
    handlers->visit(text); //~ use-after-move
}

void consume(char *tn_own text);
void visit(const char *tn_ref text);

void fills_a_table(struct handlers *tn_mut handlers) {
    handlers->consume = consume;
    handlers->visit = visit;
    handlers->visit = consume; //~ signature-mismatch
}

/* A definition is held to its prototype's annotations. */
void declared_first(char *tn_own text);
void declared_first(char *text) {
    puts(text);
} //~ leak

static void discard(char *text) {
    free(text);
}

static size_t measure(const char *text) {
    return strlen(text);
}

static char *kept;
static void keep(char *text) {
    kept = text;
}

size_t inference_covers_the_callee(char *tn_own text) {
    size_t length = measure(text);
    discard(text);
    return length + measure(text); //~ use-after-move
}

void reading_does_not_release(char *tn_own text) {
    measure(text);
} //~ leak

void callee_keeps_it(char *tn_own text) {
    keep(text);
}

void callee_releases_a_borrow(char *tn_mut text) {
    discard(text); //~ release-of-borrow
}

void two_roles(char *tn_own tn_ref text) { //~ bad-annotation
    free(text);
}

static void label(char *text, int is_editable) {
    if (is_editable)
        *text = 0;
}

void chooses_a_literal_for_what_may_write(const int *tn_ref number) {
    label(*number ? "some" : "none", 0);
}
