#include "tag.h"
#include <stdlib.h>

int main(void) {
    struct tag t = {0};
    tag_from_number(&t, 4);
    free(t.text);
    return 0;
}
