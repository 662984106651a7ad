#include "price.h"

int main(void) {
    price_or_zero("12x");
    return 0;
}
