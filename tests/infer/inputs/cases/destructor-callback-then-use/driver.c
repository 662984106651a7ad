#include "outbox.h"

int main(void) {
    struct outbox o = {0};
    post_letter(&o, 20);
    post_letter(&o, 30);
    outbox_clear(&o);
    return 0;
}
