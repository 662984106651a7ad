#include "path.h"

int measure_path(int count) {
    struct path p;
    path_init(&p, count);
    int length = p.count;
#ifdef FIXED
    path_finish(&p);
#else
    path_destroy(&p);
#endif
    return length;
}
