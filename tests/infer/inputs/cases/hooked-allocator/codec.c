#include "codec.h"
#include <stdlib.h>

static void *plain_obtain(void *opaque, size_t size) {
    (void)opaque;
    return malloc(size);
}

static void plain_give_back(void *opaque, void *block) {
    (void)opaque;
    free(block);
}

void codec_init(struct codec *c) {
    if (!c->obtain)
        c->obtain = plain_obtain;
    if (!c->give_back)
        c->give_back = plain_give_back;
}
