#include "vector.h"
#include <string.h>

int main(void) {
    roll_call(0);
    roll_call(3);
    char *names[] = {strdup("a"), strdup("b")};
    drop_front(names, 2);
    return 0;
}
