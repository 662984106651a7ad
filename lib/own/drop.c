/* The drops that were put off because they were too deep. scope.h tells the scheme. */
#include "list.h"

typedef struct {
    tn_dropper step;
    void *object;
} Step;

/* Added to the depth while steps wait, which puts it above the limit for everyone. */
enum { PUTTING_OFF = 1 << 30 };

__thread unsigned tn_drop_depth_;
static __thread LIST(Step) steps __attribute__((tls_model("initial-exec")));

static void reverse_from(size_t first) {
    for (size_t last = steps.length; first + 1 < last; first++, last--)
        tn_swap(&steps.data[first], &steps.data[last - 1]);
}

/* Steps arrive in the order they are to run, and those that a step adds come before all older ones:
 * so each new batch is reversed onto a stack. */
static void run_steps(void) {
    size_t settled = 0;
    while (steps.length) {
        reverse_from(settled);
        Step next = tn_vec_pop(&steps);
        settled = steps.length;
        tn_drop_depth_ = 1;
        next.step(next.object);
    }
    tn_drop_depth_ = 0;
    LIST_FREE(&steps);
}

void tn_drop_later_(tn_dropper step, void *object) {
    tn_vec_push(&steps, (Step){step, object});
    tn_drop_depth_ |= PUTTING_OFF;
    if (tn_drop_depth_ == PUTTING_OFF)
        run_steps();
}
