#include "settings.h"
#include <stdlib.h>

int main(void) {
    struct settings s = {0};
    swap_setting(&s, "less");
    swap_setting(&s, "more");
    free(s.pager->value);
    free(s.pager);
    return 0;
}
