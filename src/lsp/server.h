/* The language server: reads messages, keeps the documents, and has one task run at a time.
 *
 * A check comes before any request, and an edit ends all work on the text before it. In a large
 * project the edited files are checked first, and the whole program after that.
 */
#ifndef TENURE_LSP_SERVER_H
#define TENURE_LSP_SERVER_H

#include "lsp/workspace.h"

typedef enum { QUERY_CHECK, QUERY_HOVER, QUERY_ACTIONS } QueryKind;

typedef struct {
    QueryKind kind;
    Workspace *workspace;
    const Document *document; /* of a request */
    const json_t *parameters;
    const json_t *published; /* from URIs to the diagnostics that the editor has */
} Query;

/* Runs in a task, so it may change the workspace. A check sets `is_held`, `error_count` and
 * `is_partial`, and returns diagnostics_of. On failure it returns NULL, with an error. */
typedef json_t *Answerer(const Query *query, void *context, GError **error);

/* Serves standard input and output. With `follows_root` it works in the client's root folder. False
 * unless the client ended it in good order; with an error when the input made no sense. */
bool server_run(Answerer *answer, void *context, bool follows_root, GError **error);

#endif
