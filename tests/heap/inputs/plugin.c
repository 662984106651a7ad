#include <tenure/heap.h>

int work(void) {
    int *number = tn_alloc(sizeof *number, 4);
    *number = 42;
    int result = *number;
    tn_free(number);
    return result;
}
