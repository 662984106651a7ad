#include "reader.h"
#include <stdlib.h>

int main(void) {
    struct reader *r = reader_for_number(42);
    reader_next(r);
    free(r);
    return 0;
}
