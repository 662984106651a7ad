#include "items.h"

int main(void) {
    shuffle_items(0);
    shuffle_items(5);
    return 0;
}
