#include "gate.h"

int main(void) {
    struct gate g = {{&g.waiters, &g.waiters}};
    gate_wait(&g, 0);
    gate_open(&g);
    return 0;
}
