/* The base protocol: JSON-RPC messages, each behind a `Content-Length` header. */
#ifndef TENURE_LSP_WIRE_H
#define TENURE_LSP_WIRE_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* The value below a path of keys, or NULL. */
json_t *json_dig(const json_t *value, ...) G_GNUC_NULL_TERMINATED;

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_SERVER_NOT_INITIALIZED = -32002,
    RPC_REQUEST_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
    RPC_REQUEST_FAILED = -32803,
} RpcError;

/* Appends what can be read now. False at the end of the input. */
bool rpc_read(int descriptor, GString *buffer);

/* Takes the next whole message out of the buffer. False when there is none yet, and with an error
 * when no later one can be found. The message is NULL when it is not JSON. */
bool rpc_take(GString *buffer, json_t **message, GError **error);

/* These write to standard output, and take the result or the parameters, but not the id. */
void rpc_reply(json_t *id, json_t *result);
void rpc_refuse(json_t *id, RpcError code, const char *cause);
void rpc_notify(const char *method, json_t *parameters);
void rpc_request(const char *method, json_t *parameters);

#endif
