/* Cuts the input into messages, and frames the output. */
#include "lsp/wire.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "report/formats.h"

enum { LONGEST_HEADER = 4096, LONGEST_MESSAGE = 1 << 30 };

json_t *json_dig(const json_t *value, ...) {
    va_list keys;
    va_start(keys, value);
    for (const char *key; (key = va_arg(keys, const char *));)
        value = json_object_get(value, key);
    va_end(keys);
    return (json_t *)value;
}

bool rpc_read(int descriptor, GString *buffer) {
    char bytes[1 << 16];
    ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, bytes, sizeof bytes));
    g_string_append_len(buffer, bytes, MAX(count, 0));
    return count > 0;
}

static bool read_length(const char *header, guint64 *length) {
    static const char name[] = "content-length:";
    g_auto(GStrv) fields = g_strsplit(header, "\r\n", -1);
    for (char **field = fields; *field; field++)
        if (!g_ascii_strncasecmp(*field, name, strlen(name)))
            return g_ascii_string_to_unsigned(g_strstrip(*field + strlen(name)), 10, 0,
                                              LONGEST_MESSAGE, length, NULL);
    return false;
}

bool rpc_take(GString *buffer, json_t **message, GError **error) {
    const char *gap = memmem(buffer->str, MIN(buffer->len, LONGEST_HEADER), "\r\n\r\n", 4);
    if (!gap && buffer->len < LONGEST_HEADER)
        return false;
    g_autofree char *header = g_strndup(buffer->str, gap ? gap - buffer->str : 0);
    guint64 length;
    if (!read_length(header, &length))
        return error_set(error, "a message has no Content-Length header of at most 1 GiB");
    size_t start = gap + 4 - buffer->str;
    if (buffer->len - start < length)
        return false;
    *message = json_loadb(buffer->str + start, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
    g_string_erase(buffer, 0, (gssize)(start + length));
    return true;
}

/* A client that has gone shows as the end of the input. */
static void send(json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    g_autoptr(GString) body = g_string_new(NULL);
    json_append(body, message, JSON_COMPACT);
    printf("Content-Length: %zu\r\n\r\n%s", body->len, body->str);
    fflush(stdout);
}

void rpc_reply(json_t *id, json_t *result) {
    send(json_pack("{sO so?}", "id", id, "result", result));
}

void rpc_refuse(json_t *id, RpcError code, const char *cause) {
    send(json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message", json_text(cause)));
}

void rpc_notify(const char *method, json_t *parameters) {
    send(json_pack("{ss so}", "method", method, "params", parameters));
}

void rpc_request(const char *method, json_t *parameters) {
    send(json_pack("{ss ss so}", "id", method, "method", method, "params", parameters));
}
