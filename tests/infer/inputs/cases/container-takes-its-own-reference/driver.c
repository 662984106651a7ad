#include "value.h"

int main(void) {
    struct value *sheet = value_number(0);
    record_score(sheet, 7);
    value_release(sheet);
    return 0;
}
