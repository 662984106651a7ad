#include "store.h"

int main(void) {
    probe_size("-4");
    return 0;
}
