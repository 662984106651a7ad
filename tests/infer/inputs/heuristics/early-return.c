#include <stdlib.h>

struct till {
    int takings;
};

int bank(int amount);

int till_close(struct till *till) {
    if (bank(till->takings) < 0)
        return -1;
    free(till);
    return 0;
}

int (*on_closing_time)(struct till *) = till_close;
