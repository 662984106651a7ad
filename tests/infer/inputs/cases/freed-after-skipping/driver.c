#include "blank.h"

int main(void) {
    is_comment("># quoted");
    return 0;
}
