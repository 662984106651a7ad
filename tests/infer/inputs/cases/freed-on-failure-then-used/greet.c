#include "client.h"
#include <stdio.h>

int client_greet(struct client *c) {
    int n = client_send(c, "welcome");
    if (n < 0) {
        fputs("could not greet\n", stderr);
#ifdef FIXED
        return -1;
#endif
    }
    c->sent++;
    return 0;
}
