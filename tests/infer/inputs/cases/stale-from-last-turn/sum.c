#include "records.h"
#include <stdlib.h>

int sum_records(const char *const *sources, int count) {
    char *record = NULL;
    int sum = 0;
    for (int i = 0; i < count; i++) {
        if (record_fetch(sources[i], &record) < 0)
            goto fail;
        sum += atoi(record);
        if (sum < 0)
            goto fail;
        free(record);
#ifdef FIXED
        record = NULL;
#endif
    }
    return sum;
fail:
    free(record);
    return -1;
}
