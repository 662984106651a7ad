#include "codec.h"
#include <string.h>

int decode_frame(struct codec *c, const unsigned char *data, int blocks) {
    int sum = 0;
    for (int i = 0; i < blocks; i++) {
        unsigned char *work = OBTAIN(c, 4);
        if (!work)
            return -1;
        memcpy(work, data + 4 * i, 4);
        if (work[0] == 0xff) {
#ifdef FIXED
            GIVE_BACK(c, work);
#endif
            continue;
        }
        sum += work[1];
        GIVE_BACK(c, work);
    }
    return sum;
}
