/* Stopping early only costs speed, so line splices outside macro bodies, trigraphs and the like are
 * left to clang. */
#include "project/includes/directives.h"

#include <string.h>

#include "base/text_file.h"
#include "base/words.h"

static bool has_any(const char *text, size_t length, const char *const *parts) {
    for (; *parts; parts++)
        if (memmem(text, length, *parts, strlen(*parts)))
            return true;
    return false;
}

/* Past the comment that starts here; `at` itself if none does; NULL if its end is in doubt. */
static const char *past_comment(const char *at) {
    if (g_str_has_prefix(at, "//")) {
        size_t length = strcspn(at, "\r\n");
        return has_any(at, length, (const char *[]){"\\", "?\?/", NULL}) ? NULL : at + length;
    }
    if (!g_str_has_prefix(at, "/*"))
        return at;
    const char *end = strstr(at + 2, "*/");
    bool may_end_sooner = !end || has_any(at, end - at, (const char *[]){"*\\", "*?\?/", NULL});
    return may_end_sooner ? NULL : end + 2;
}

static const char *past_blanks(const char *at) {
    for (const char *before = NULL; at && at != before; at = past_comment(at))
        before = at += strspn(at, " \t\r\n\f");
    return at;
}

/* Copies the rest of a directive, and returns its end, or NULL. */
static const char *read_line(const char *at, GString *line) {
    for (char quote = 0; at;) {
        const char *after = quote ? at : past_comment(at);
        if (after != at) {
            g_string_append_c(line, ' ');
            at = after;
        } else if (!*at || *at == '\n' || *at == '\r') {
            return quote ? NULL : at;
        } else if (*at == '\\') {
            at += 1 + (at[1] == '\r');
            if (quote || *at++ != '\n' || !g_ascii_isspace(line->str[line->len - 1]))
                return NULL;
        } else {
            if (*at == '"' || *at == '\'')
                quote = !quote ? *at : quote == *at ? 0 : quote;
            g_string_append_c(line, *at++);
        }
    }
    return NULL;
}

/* Of `<name` or `"name`; 0 if the text is no header's name. */
static size_t header_length(const char *text) {
    if (*text != '<' && *text != '"')
        return 0;
    size_t length = 1 + strcspn(text + 1, "\">\n");
    return length > 1 && text[length] == (*text == '<' ? '>' : '"') ? length : 0;
}

static bool classify(const char *line, GStringChunk *strings, Directive *directive) {
    static const struct {
        const char *word;
        DirectiveKind kind;
    } kinds[] = {
        {"include", DIRECTIVE_INCLUDE}, {"define", DIRECTIVE_FLAG}, {"undef", DIRECTIVE_MACRO},
        {"if", DIRECTIVE_IF},           {"ifdef", DIRECTIVE_IF},    {"ifndef", DIRECTIVE_IF},
        {"elif", DIRECTIVE_ELSE},       {"else", DIRECTIVE_ELSE},   {"endif", DIRECTIVE_ENDIF},
        {"pragma", DIRECTIVE_ONCE},
    };
    const char *start = line + 1 + strspn(line + 1, " \t");
    g_autofree char *word = g_strndup(start, word_length(start));
    const char *rest = start + strlen(word);
    rest += strspn(rest, " \t");
    size_t which = 0;
    while (which < G_N_ELEMENTS(kinds) && !g_str_equal(word, kinds[which].word))
        which++;
    const char *const placed[] = {"??",       "__has_include", "__has_embed",
                                  "__LINE__", "__INCLUDE_",    NULL};
    if (which == G_N_ELEMENTS(kinds) || has_any(rest, strlen(rest), placed))
        return false;

    directive->kind = kinds[which].kind;
    size_t length = directive->kind == DIRECTIVE_INCLUDE ? header_length(rest) : word_length(rest);
    if (directive->kind == DIRECTIVE_FLAG && (!length || rest[length]))
        directive->kind = DIRECTIVE_MACRO;
    g_autofree char *text = g_strconcat("#", word, " ", rest, NULL);
    directive->text = g_string_chunk_insert(strings, text);
    directive->name = g_string_chunk_insert_len(strings, rest, length);
    if (directive->kind == DIRECTIVE_ONCE)
        return g_str_equal(rest, "once");
    return directive->kind != DIRECTIVE_INCLUDE || (length && !rest[length + 1]);
}

GArray *directives_leading(const char *text, GStringChunk *strings) {
    GArray *directives = g_array_new(false, false, sizeof(Directive));
    g_autoptr(GString) line = g_string_new(NULL);
    const char *at = text + text_mark_length(text);
    while ((at = past_blanks(at)) && *at == '#') {
        Directive directive = {.start = at - text};
        at = read_line(at, g_string_truncate(line, 0));
        if (!at || !classify(g_strchomp(line->str), strings, &directive))
            break;
        directive.end = at - text;
        g_array_append_val(directives, directive);
    }
    return directives;
}

static bool starts_line(const char *text, const char *at) {
    while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == text || strchr("\r\n/", at[-1]);
}

GArray *directives_all_includes(const char *text, GStringChunk *strings) {
    GArray *includes = g_array_new(false, false, sizeof(Include));
    text += text_mark_length(text);
    int depth = 0;
    bool is_first = true;
    for (const char *at = text; (at = strchr(at, '#'));) {
        bool is_directive = starts_line(text, at);
        at += 1 + strspn(at + 1, " \t");
        if (!is_directive)
            continue;
        if (g_str_has_prefix(at, "if")) {
            depth += !is_first || !(g_str_has_prefix(at, "ifndef") || g_str_has_prefix(at, "if !"));
        } else if (g_str_has_prefix(at, "endif")) {
            depth -= depth > 0;
        } else if (g_str_has_prefix(at, "include")) {
            at += strlen("include");
            at += strspn(at, " \t");
            if (header_length(at)) {
                Include include = {g_string_chunk_insert_len(strings, at, header_length(at)),
                                   depth > 0};
                g_array_append_val(includes, include);
            }
        }
        is_first = false;
    }
    return includes;
}
