#include "packet.h"
#include <stdlib.h>
#include <string.h>

int wire_submit(struct wire *w, char *packet) {
    if (w->pending || strlen(packet) > w->limit) {
        free(packet);
        return -1;
    }
    w->pending = packet;
    return 0;
}
