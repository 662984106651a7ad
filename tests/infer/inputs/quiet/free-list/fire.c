#include "pool.h"

int fire_twice(int code) {
    int sum = 0;
    for (int i = 0; i < 2; i++) {
        struct event *a = event_get();
        if (!a)
            break;
        struct event *b = event_get();
        a->code = code;
        sum += a->code;
        event_put(a);
        if (b)
            event_put(b);
    }
    return sum;
}
