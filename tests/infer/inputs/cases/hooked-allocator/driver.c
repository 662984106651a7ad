#include "codec.h"

int main(void) {
    struct codec c = {0};
    unsigned char data[8] = {0xff};
    codec_init(&c);
    decode_frame(&c, data, 2);
    return 0;
}
