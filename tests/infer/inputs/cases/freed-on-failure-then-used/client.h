/* A failed send tears the client down, and the caller goes on with it. */
#pragma once

struct client {
    int room;
    int sent;
};

struct client *client_new(int room);
void client_drop(struct client *c);
int client_send(struct client *c, const char *text);
int client_greet(struct client *c);
