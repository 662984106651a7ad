#include "samples.h"
#include <stddef.h>

int main(void) {
    take_samples((size_t)1 << 50);
    return 0;
}
