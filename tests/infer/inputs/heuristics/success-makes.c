/* The status of `order` says nothing of its output, but one of zero is taken to promise it. */
#include <stdlib.h>

int confirm(void);

static int order(char **receipt, ...) {
    *receipt = malloc(8);
    if (!*receipt)
        abort();
    return confirm();
}

int shop(int is_late) {
    char *receipt = NULL;
    if (order(&receipt, "tea", NULL) != 0) {
        free(receipt);
        return -1;
    }
    if (is_late)
        return -1;
    free(receipt);
    return 0;
}
