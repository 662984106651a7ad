#include "entries.h"

int main(void) {
    use_trees(8);
    use_trees(9);
    return 0;
}
