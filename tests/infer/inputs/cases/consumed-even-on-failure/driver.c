#include "packet.h"
#include <stddef.h>

int main(void) {
    struct wire w = {NULL, 2};
    packet_send_text(&w, "too long");
    return 0;
}
