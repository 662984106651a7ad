#include "idioms.h"
#include <stdlib.h>

int main(void) {
    count_fields("a,b");
    log_release();
    resolved_length(".");
    free(rendered(3));
    first_of("/dev/null");
    first_by_name("/dev/null");
    return 0;
}
