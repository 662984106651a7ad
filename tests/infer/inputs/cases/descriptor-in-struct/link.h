/* A socket stored in a half-built struct stays open when the struct is freed. */
#pragma once
#include <sys/socket.h>

struct link {
    int socket;
    int window;
};

int link_start(struct link *l);
void link_close(struct link *l);
struct link *link_establish(int window);
