/* Memory comes from hooks in a context, and a continue skips its return. */
#pragma once
#include <stddef.h>

struct codec {
    void *(*obtain)(void *opaque, size_t size);
    void (*give_back)(void *opaque, void *block);
    void *opaque;
};

#define OBTAIN(c, n) ((c)->obtain((c)->opaque, (n)))
#define GIVE_BACK(c, p) ((c)->give_back((c)->opaque, (p)))

void codec_init(struct codec *c);
int decode_frame(struct codec *c, const unsigned char *data, int blocks);
