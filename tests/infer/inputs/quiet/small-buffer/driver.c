#include "small.h"

int main(void) {
    last_square(1);
    last_square(9);
    shout("hi");
    shout("good morning");
    return 0;
}
