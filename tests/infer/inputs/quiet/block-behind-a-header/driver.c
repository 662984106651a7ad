#include "blocks.h"

int main(void) {
    use_blocks(4);
    use_blocks(400);
    return 0;
}
