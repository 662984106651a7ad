#include "shape.h"

int main(void) {
    area_of(1);
    area_of(4);
    return 0;
}
