#include "tree.h"

int main(void) {
    int keys[] = {4, 2, 9, 2, 1};
    sort_keys(keys, 5);
    return 0;
}
