#include "pool.h"

int main(void) {
    fire_twice(3);
    return 0;
}
