/* What C adds: cleanups, jumps, and operands in no fixed order. */
#include <setjmp.h>
#include <stdlib.h>
#include <tenure/annotations.h>

char *tn_own make(void);
int take(char *tn_own text);
int both(char *tn_own text, int first);
int flip(void);
void drop_text(char *tn_own *tn_sink text);
#define scoped __attribute__((cleanup(drop_text)))

void cleanup_releases(void) {
    scoped char *tn_own text = make();
    if (flip())
        return;
    *text = 0;
}

void moves_and_empties(void) {
    scoped char *tn_own text = make();
    take(text);
    text = NULL;
}

void moves_without_emptying(void) {
    scoped char *tn_own text = make();
    take(text); //~ drop-after-move
}

void leaves_before_the_value(void) {
    scoped char *tn_own text;
    if (flip())
        return; //~ uninitialized
    text = make();
}

int moves_beside_a_read(char *tn_own text) {
    return both(text, 0) + *text; //~ use-after-move
}

int reads_beside_a_move(char *tn_own text) {
    return *text + take(text); //~ unsequenced
}

int reads_before_the_call(char *tn_own text) {
    return both(text, *text);
}

extern jmp_buf on_error;

static void fail(void) {
    longjmp(on_error, 1);
}

void jumps_past_a_cleanup(void) {
    scoped char *tn_own text = make();
    if (!*text)
        fail(); //~ jump-past-owner
}

void releases_before_jumping(char *tn_own text) {
    free(text);
    fail();
}
