#include "tally.h"
#include <stdlib.h>

int main(void) {
    struct tally t = {0};
    tally_pair(&t, 1, 2);
    free(t.slots);
    return 0;
}
