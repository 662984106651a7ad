#include "value.h"

int record_score(struct value *sheet, long score) {
#ifdef FIXED
    return value_set_new(sheet, value_number(score));
#else
    return value_set(sheet, value_number(score));
#endif
}
