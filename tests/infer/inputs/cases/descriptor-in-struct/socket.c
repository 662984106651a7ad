#include "link.h"
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

int link_start(struct link *l) {
    l->socket = socket(AF_UNIX, SOCK_STREAM, 0);
    return l->socket < 0 ? -1 : 0;
}

void link_close(struct link *l) {
    if (l->socket >= 0)
        close(l->socket);
    free(l);
}
