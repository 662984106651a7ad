/* faults NAME: a fault that only a memory checker sees. */
#include <string.h>
#include <tenure/heap.h>

int main(int argc, char **argv) {
    volatile char *volatile block = tn_alloc(20, 1);
    if (!strcmp(argv[1], "overflow"))
        block[20] = 1;
    if (!strcmp(argv[1], "leak"))
        for (int count = 0; count < 10; count++)
            block = tn_alloc(20, 1);
    tn_free_sized((char *)block, 20, 1);
    if (!strcmp(argv[1], "use-after-free"))
        block[0] = 1;
    if (!strcmp(argv[1], "out-of-memory"))
        block = tn_alloc((size_t)-argc, 1);
    return 0;
}
