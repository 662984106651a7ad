#include "unit.h"

int main(void) {
    print_unit(9);
    return 0;
}
