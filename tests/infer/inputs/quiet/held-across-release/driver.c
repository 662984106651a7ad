#include "node.h"

int main(void) {
    family_size();
    return 0;
}
