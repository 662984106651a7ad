#include "datum.h"

int main(void) {
    number_or_zero("4");
    number_or_zero("");
    number_or_zero(",x");
    return 0;
}
