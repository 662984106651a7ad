#include "packet.h"
#include <stdlib.h>
#include <string.h>

int packet_send_text(struct wire *w, const char *text) {
    int status = -1;
    char *packet = strdup(text);
    if (!packet)
        goto out;
    status = wire_submit(w, packet);
#ifdef FIXED
    packet = NULL;
#else
    if (status == 0)
        packet = NULL;
#endif
out:
    free(packet);
    return status;
}
