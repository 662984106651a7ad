#include "samples.h"
#include <stdlib.h>

int take_samples(size_t wanted) {
    struct samples s = {malloc(16), 8};
    if (!s.data)
        return -1;
    int status = samples_reserve(&s, wanted);
    free(s.data);
    return status;
}
