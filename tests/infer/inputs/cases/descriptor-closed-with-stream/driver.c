#include "source.h"

int main(void) {
    first_byte("/dev/null");
    return 0;
}
