/* Handles each message at once, and leaves all that takes time to tasks. */
#include "lsp/server.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "lsp/diagnostics.h"
#include "lsp/task.h"
#include "report/formats.h"

enum { PAUSE_MILLISECONDS = 20, SYNC_FULL = 1, MESSAGE_ERROR = 1 };

typedef enum { PHASE_NEW, PHASE_SERVING, PHASE_SHUT_DOWN, PHASE_ENDED } Phase;

typedef struct {
    Answerer *answer;
    void *context;
    Workspace workspace;
    Phase phase;
    bool follows_root, was_shut_down, can_watch;
    Task task;
    bool is_checking; /* the task is a check; otherwise it answers the first request */
    bool has_checked, needs_check;
    json_t *requests;  /* the messages that wait for a task */
    json_t *published; /* URI -> the diagnostics that the editor has */
    char *last_failure;
} Server;

static bool has_method(const json_t *message, const char *method) {
    return !g_strcmp0(json_string_value(json_object_get(message, "method")), method);
}

static const char *uri_in(const json_t *message) {
    return json_string_value(json_dig(message, "params", "textDocument", "uri", NULL));
}

static json_t *work(void *data) {
    Server *server = data;
    const json_t *request = server->is_checking ? NULL : json_array_get(server->requests, 0);
    Query query = {!request                                    ? QUERY_CHECK
                   : has_method(request, "textDocument/hover") ? QUERY_HOVER
                                                               : QUERY_ACTIONS,
                   &server->workspace, workspace_find(&server->workspace, uri_in(request)),
                   json_object_get(request, "params"), server->published};
    g_autoptr(GError) error = NULL;
    json_t *result = server->answer(&query, server->context, &error), *held = json_object();
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->workspace.documents);
    for (const Document *document; g_hash_table_iter_next(&each, NULL, (void **)&document);)
        json_object_set_new(held, document->uri, json_boolean(document_is_held(document)));
    return json_pack("{so* so* so sI sb}", "result", result, "failure",
                     error ? json_text(error->message) : NULL, "held", held, "errors",
                     (json_int_t)server->workspace.error_count, "partial",
                     server->workspace.is_partial);
}

static void publish(Server *server, const char *uri, json_t *diagnostics) {
    Document *document = workspace_find(&server->workspace, uri);
    bool is_known = json_equal(diagnostics, json_object_get(server->published, uri));
    if (is_known && (!document || document->is_published))
        return;
    rpc_notify("textDocument/publishDiagnostics",
               json_pack("{ss so* sO}", "uri", uri, "version",
                         document && g_str_equal(document->uri, uri)
                             ? json_integer(document->version)
                             : NULL,
                         "diagnostics", diagnostics));
}

static void publish_check(Server *server, const json_t *answer) {
    json_t *found = json_object_get(answer, "result"), *list;
    server->needs_check = json_is_true(json_object_get(answer, "partial"));
    json_t *all = json_copy(server->needs_check ? server->published : found);
    g_autoptr(json_t) none = json_array();
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->workspace.documents);
    for (Document *document; g_hash_table_iter_next(&each, NULL, (void **)&document);)
        if (!server->needs_check || (!document->is_published && document_is_edited(document)))
            json_object_set(all, document->uri, json_object_get(found, document->uri) ?: none);
    const char *uri;
    json_object_foreach(server->published, uri, list) {
        if (!json_object_get(all, uri) && json_array_size(list))
            publish(server, uri, none);
    }
    json_object_foreach(all, uri, list) {
        if (!server->needs_check || document_is_edited(workspace_find(&server->workspace, uri)))
            publish(server, uri, list);
    }
    json_decref(server->published);
    server->published = all;
    server->workspace.error_count = json_integer_value(json_object_get(answer, "errors"));
    g_hash_table_iter_init(&each, server->workspace.documents);
    for (Document *document; g_hash_table_iter_next(&each, NULL, (void **)&document);) {
        if (server->needs_check && !document_is_edited(document))
            continue;
        document->is_published = true;
        if (json_is_false(json_dig(answer, "held", document->uri, NULL))) {
            g_bytes_unref(document->last_good);
            document->last_good = g_bytes_ref(document->text);
        }
    }
}

static void conclude(Server *server, const json_t *answer, const char *failure) {
    if (!server->is_checking) {
        json_t *id = json_object_get(json_array_get(server->requests, 0), "id");
        if (failure)
            rpc_refuse(id, RPC_REQUEST_FAILED, failure);
        else
            rpc_reply(id, json_incref(json_object_get(answer, "result")));
        json_array_remove(server->requests, 0);
        return;
    }
    server->has_checked = true;
    if (server->needs_check)
        return;
    if (!failure)
        publish_check(server, answer);
    else if (g_strcmp0(failure, server->last_failure))
        rpc_notify("window/showMessage", json_pack("{si so}", "type", MESSAGE_ERROR, "message",
                                                   json_sprintf("tenure: %s", failure)));
    g_free(server->last_failure);
    server->last_failure = g_strdup(failure);
}

static void start_task(Server *server) {
    server->is_checking = server->needs_check;
    server->needs_check = false;
    g_autoptr(GError) error = NULL;
    if (!task_start(&server->task, work, server, &error))
        conclude(server, NULL, error->message);
}

static void collect(Server *server) {
    g_autoptr(json_t) answer = NULL;
    if (task_collect(&server->task, &answer))
        conclude(server, answer,
                 answer ? json_string_value(json_object_get(answer, "failure"))
                        : "the analysis crashed; the findings are those from before");
}

static void drop_request(Server *server, size_t index, RpcError code, const char *cause) {
    if (!index && !server->is_checking)
        task_stop(&server->task);
    rpc_refuse(json_object_get(json_array_get(server->requests, index), "id"), code, cause);
    json_array_remove(server->requests, index);
}

/* The first check is left to end, since it fills the cache for all that follow. */
static void check_again(Server *server) {
    server->needs_check = true;
    if (server->is_checking && server->has_checked)
        task_stop(&server->task);
}

static void set_text(Server *server, Document *document, const json_t *message,
                     const json_t *text) {
    if (!document || !json_is_string(text))
        return;
    g_bytes_unref(document->text);
    size_t length = json_string_length(text);
    document->text = g_bytes_new_take(g_memdup2(json_string_value(text), length + 1), length);
    document->version =
        json_integer_value(json_dig(message, "params", "textDocument", "version", NULL));
    document->is_published = false;
    check_again(server);
}

static void drop_requests_about(Server *server, const Document *document) {
    for (size_t i = json_array_size(server->requests); i--;)
        if (workspace_find(&server->workspace, uri_in(json_array_get(server->requests, i))) ==
            document)
            drop_request(server, i, RPC_CONTENT_MODIFIED, "the document has changed");
}

static void watch_files(void) {
    rpc_request("client/registerCapability",
                json_pack("{s[{ss ss s{s[{ss}]}}]}", "registrations", "id", "files", "method",
                          "workspace/didChangeWatchedFiles", "registerOptions", "watchers",
                          "globPattern", "**/*.{c,h,ini,json,model}"));
}

static void take_notification(Server *server, const json_t *message) {
    Workspace *workspace = &server->workspace;
    Document *document = workspace_find(workspace, uri_in(message));
    if (has_method(message, "initialized")) {
        if (server->can_watch)
            watch_files();
        check_again(server);
    } else if (has_method(message, "textDocument/didOpen")) {
        const json_t *text = json_dig(message, "params", "textDocument", "text", NULL);
        if (json_is_string(text))
            set_text(server, workspace_open(workspace, uri_in(message)), message, text);
    } else if (has_method(message, "textDocument/didChange") && document) {
        const json_t *changes = json_dig(message, "params", "contentChanges", NULL);
        const json_t *last = json_array_get(changes, json_array_size(changes) - 1);
        drop_requests_about(server, document);
        set_text(server, document, message, json_object_get(last, "text"));
    } else if (has_method(message, "textDocument/didClose") && document) {
        drop_requests_about(server, document);
        g_hash_table_remove(workspace->documents, document->path);
        check_again(server);
    } else if (has_method(message, "textDocument/didSave") ||
               has_method(message, "workspace/didChangeWatchedFiles") ||
               has_method(message, "workspace/didChangeConfiguration")) {
        check_again(server);
    } else if (has_method(message, "$/cancelRequest")) {
        for (size_t i = json_array_size(server->requests); i--;)
            if (json_equal(json_dig(message, "params", "id", NULL),
                           json_object_get(json_array_get(server->requests, i), "id")))
                drop_request(server, i, RPC_REQUEST_CANCELLED, "the request was cancelled");
    }
}

static json_t *initialize(Server *server, const json_t *parameters) {
    const json_t *client = json_object_get(parameters, "capabilities");
    const json_t *folder = json_array_get(json_object_get(parameters, "workspaceFolders"), 0);
    g_autofree char *root =
        uri_path(json_string_value(json_object_get(folder, "uri"))
                     ?: json_string_value(json_object_get(parameters, "rootUri")));
    if (server->follows_root && root && chdir(root) == 0)
        g_setenv("PWD", root, true);
    server->phase = PHASE_SERVING;
    server->can_watch = json_is_true(
        json_dig(client, "workspace", "didChangeWatchedFiles", "dynamicRegistration", NULL));
    server->workspace.takes_versioned_edits =
        json_is_true(json_dig(client, "workspace", "workspaceEdit", "documentChanges", NULL));
    const char *encoding = workspace_choose_encoding(
        &server->workspace, json_dig(client, "general", "positionEncodings", NULL));
    return json_pack("{s{ss s{sb si sb} sb sb} s{ss ss}}", "capabilities", "positionEncoding",
                     encoding, "textDocumentSync", "openClose", true, "change", SYNC_FULL, "save",
                     true, "hoverProvider", true, "codeActionProvider", true, "serverInfo", "name",
                     "tenure", "version", TENURE_VERSION);
}

/* Editors ask at each move of the cursor, and mostly there is nothing to offer. */
static bool may_have_actions(const Server *server, const json_t *message,
                             const Document *document) {
    const json_t *kinds = json_dig(message, "params", "context", "only", NULL);
    bool is_wanted = !json_is_array(kinds), has_finding = !document->is_published;
    for (size_t i = 0; i < json_array_size(kinds); i++)
        is_wanted |= !g_strcmp0(json_string_value(json_array_get(kinds, i)), "quickfix");
    const json_t *shown = json_object_get(server->published, document->uri);
    for (size_t i = 0; i < json_array_size(shown); i++)
        has_finding |= json_object_get(json_array_get(shown, i), "code") &&
                       ranges_share_line(json_object_get(json_array_get(shown, i), "range"),
                                         json_dig(message, "params", "range", NULL));
    return is_wanted && has_finding;
}

static void take_question(Server *server, json_t *message, json_t *id, bool is_hover) {
    const Document *document = workspace_find(&server->workspace, uri_in(message));
    if (!uri_in(message) ||
        !json_is_object(json_dig(message, "params", is_hover ? "position" : "range", NULL)))
        rpc_refuse(id, RPC_INVALID_PARAMS, "the request names no place in a document");
    else if (document && (is_hover || may_have_actions(server, message, document)))
        json_array_append(server->requests, message);
    else
        rpc_reply(id, is_hover ? NULL : json_array());
}

static void take_request(Server *server, json_t *message, json_t *id) {
    if (server->phase == PHASE_NEW && has_method(message, "initialize")) {
        rpc_reply(id, initialize(server, json_object_get(message, "params")));
    } else if (server->phase == PHASE_NEW) {
        rpc_refuse(id, RPC_SERVER_NOT_INITIALIZED, "`initialize` must come first");
    } else if (server->phase == PHASE_SHUT_DOWN || has_method(message, "initialize")) {
        rpc_refuse(id, RPC_INVALID_REQUEST, "it is too late for that request");
    } else if (has_method(message, "shutdown")) {
        while (json_array_size(server->requests))
            drop_request(server, 0, RPC_REQUEST_CANCELLED, "the server shuts down");
        task_stop(&server->task);
        server->needs_check = false;
        server->was_shut_down = true;
        server->phase = PHASE_SHUT_DOWN;
        rpc_reply(id, NULL);
    } else if (has_method(message, "textDocument/hover") ||
               has_method(message, "textDocument/codeAction")) {
        take_question(server, message, id, has_method(message, "textDocument/hover"));
    } else {
        rpc_refuse(id, RPC_METHOD_NOT_FOUND, "tenure does not offer that");
    }
}

static void take_message(Server *server, json_t *message) {
    json_t *id = json_object_get(message, "id");
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (!message)
        rpc_refuse(NULL, RPC_PARSE_ERROR, "the message is not JSON");
    else if (!json_is_string(json_object_get(message, "method")) && !is_response)
        rpc_refuse(id, RPC_INVALID_REQUEST, "the message has no method");
    else if (has_method(message, "exit"))
        server->phase = PHASE_ENDED;
    else if (id && !is_response)
        take_request(server, message, id);
    else if (server->phase == PHASE_SERVING)
        take_notification(server, message);
}

static bool read_messages(Server *server, GString *input, GError **error) {
    if (!rpc_read(STDIN_FILENO, input))
        return false;
    for (json_t *message; server->phase != PHASE_ENDED && rpc_take(input, &message, error);) {
        take_message(server, message);
        json_decref(message);
    }
    return !*error && server->phase != PHASE_ENDED;
}

bool server_run(Answerer *answer, void *context, bool follows_root, GError **error) {
    signal(SIGPIPE, SIG_IGN);
    Server server = {answer,
                     context,
                     workspace_new(),
                     .follows_root = follows_root,
                     .requests = json_array(),
                     .published = json_object()};
    g_autoptr(GString) input = g_string_new(NULL);
    for (bool is_open = true; is_open;) {
        bool is_busy = server.task.process;
        struct pollfd events[] = {{STDIN_FILENO, POLLIN, 0},
                                  {is_busy ? server.task.output : -1, POLLIN, 0}};
        int wait = is_busy                            ? -1
                   : server.needs_check               ? PAUSE_MILLISECONDS
                   : json_array_size(server.requests) ? 0
                                                      : -1;
        int count = poll(events, G_N_ELEMENTS(events), wait);
        if (events[0].revents)
            is_open = read_messages(&server, input, error);
        else if (events[1].revents)
            collect(&server);
        else if (!count)
            start_task(&server);
    }
    task_stop(&server.task);
    workspace_clear(&server.workspace);
    json_decref(server.requests);
    json_decref(server.published);
    g_free(server.last_failure);
    return server.was_shut_down && !*error;
}
