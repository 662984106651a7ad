/* A descriptor in a record of its own goes wherever that is copied. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    int number;
} Socket;

struct connection {
    Socket socket;
};

void enlist(struct connection *connection);

static int connect_to(Socket socket) {
    struct connection *connection = malloc(sizeof *connection);
    if (!connection)
        return -1;
    connection->socket = socket;
    enlist(connection);
    return 0;
}

void hands_it_on(const char *path) {
    Socket socket = {open(path, O_RDONLY)};
    if (socket.number >= 0 && connect_to(socket) < 0)
        close(socket.number);
}

void loses_it_on_failure(const char *path) {
    Socket socket = {open(path, O_RDONLY)};
    if (socket.number >= 0 && connect_to(socket) < 0)
        return; //~ leak
}
