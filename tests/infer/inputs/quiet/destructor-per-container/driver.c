#include "bag.h"

int main(void) {
    fill_bags();
    return 0;
}
