/* The source cannot tell, as a macro may hold any piece of the header. So the function is printed
 * with its macros expanded, and its loops are matched in order with each `for (` of the text. */
#include "front/for_headers.h"

#include <string.h>

enum { IS_KNOWN = 8 };

/* The last character of the string or character constant that starts at `at`. */
static const char *end_of_literal(const char *at) {
    char quote = *at;
    for (at++; *at && *at != quote; at++)
        at += *at == '\\' && at[1];
    return *at ? at : at - 1;
}

static const char *next_header(const char *text, const char *at) {
    for (; *at; at++) {
        if (*at == '"' || *at == '\'')
            at = end_of_literal(at);
        else if (*at == 'f' && g_str_has_prefix(at, "for (") && at > text &&
                 g_ascii_isspace(at[-1]))
            return at + strlen("for (");
    }
    return NULL;
}

static unsigned parts_written(const char *at) {
    unsigned parts = 0, part = FOR_START;
    for (int depth = 0; *at && (depth || *at != ')'); at++) {
        if (!depth && *at == ';')
            part <<= 1;
        else if (*at != ' ')
            parts |= part;
        if (*at == '"' || *at == '\'')
            at = end_of_literal(at);
        else
            depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
    }
    return parts;
}

typedef struct {
    IndexMap *headers;
    const char *text, *at;
} Matching;

static enum CXChildVisitResult match_loop(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                          CXClientData data) {
    Matching *matching = data;
    if (cursor.kind != CXCursor_ForStmt || index_map_get(matching->headers, cursor_key(cursor)))
        return CXChildVisit_Recurse;
    if (!(matching->at = next_header(matching->text, matching->at)))
        return CXChildVisit_Break;
    index_map_put(matching->headers, cursor_key(cursor), IS_KNOWN | parts_written(matching->at));
    return CXChildVisit_Recurse;
}

static void match_loops(Flow *flow) {
    Matching matching = {&flow->for_headers, printed_function(flow), printed_function(flow)};
    clang_visitChildren(flow->function, match_loop, &matching);
}

unsigned for_header_parts(Flow *flow, Node *loop) {
    uint32_t count = child_count(flow->builder, loop) - 1;
    if (count == 0 || count == 3)
        return count ? FOR_START | FOR_CONDITION | FOR_STEP : 0;
    if (!flow->for_headers.count)
        match_loops(flow);
    unsigned parts = index_map_get(&flow->for_headers, cursor_key(loop->cursor)) & ~IS_KNOWN;
    if ((uint32_t)__builtin_popcount(parts) != count)
        flow_fail(flow, "the header of one of its `for` loops could not be read");
    return parts;
}
