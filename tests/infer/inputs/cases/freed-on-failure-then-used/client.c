#include "client.h"
#include <stdlib.h>
#include <string.h>

struct client *client_new(int room) {
    struct client *c = calloc(1, sizeof *c);
    if (c)
        c->room = room;
    return c;
}

void client_drop(struct client *c) {
    free(c);
}

int client_send(struct client *c, const char *text) {
    int length = strlen(text);
    if (length > c->room) {
        client_drop(c);
        return -1;
    }
    c->room -= length;
    return length;
}
