/* Both ends are the same build on the same machine, so sizes are sent as they lie in memory. */
#include "project/job/wire.h"

#include <sys/socket.h>
#include <unistd.h>

static bool send_all(int socket, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            TEMP_FAILURE_RETRY(send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL));
        if (count <= 0)
            return false;
        done += count;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(socket, (char *)bytes + done, size - done));
        if (count <= 0)
            return false;
        done += count;
    }
    return true;
}

bool wire_send(int socket, GVariant *message) {
    size_t size = g_variant_get_size(message);
    return send_all(socket, &size, sizeof size) &&
           send_all(socket, g_variant_get_data(message), size);
}

GVariant *wire_receive(int socket, const char *type) {
    size_t size;
    if (!receive_all(socket, &size, sizeof size))
        return NULL;
    g_autofree char *bytes = g_malloc(size);
    if (!receive_all(socket, bytes, size))
        return NULL;
    g_autoptr(GBytes) message = g_bytes_new_take(g_steal_pointer(&bytes), size);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), message, true));
}
