/* Cuts a struct's body into declarations, and puts them together again in a new order. */
#include "layout/fix/body.h"

#include <string.h>

#include "base/text_file.h"

#define BLANKS " \t"
#define SPACES " \t\r\n\f\v"

/* One declaration, with these places in it, in order:
 *
 *     lead    start                code   first_declarator   semicolon          end
 *     \n\n    // comments above\n  int    *a, b              ; // comment beside
 */
typedef struct {
    const char *lead, *start, *code, *semicolon, *end;
    uint32_t first_field, field_count;
    bool ends_in_line_comment;
} Declaration;

typedef struct {
    const char *text, *open, *close;
    const size_t *field_offsets;
    GArray *declarations;
    uint32_t *declaration_of; /* by field */
} Body;

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static bool has_line_end(const char *start, const char *end) {
    return memchr(start, '\n', end - start) || memchr(start, '\r', end - start);
}

static bool is_comment(const char *at) {
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

/* The flags of a field are often defined right below it, and move with it like a comment. */
static bool is_definition(const char *at) {
    return *at == '#' && !strncmp(at + 1 + strspn(at + 1, BLANKS), "define", strlen("define"));
}

/* Steps over a comment, a `#define`, a literal or one character, but not the line end after it. */
static const char *step(const char *at) {
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (is_comment(at)) {
        while (*(at += strcspn(at, "\r\n")) && at[-1] == '\\')
            at += 1 + (at[0] == '\r' && at[1] == '\n');
        return at;
    }
    if (is_definition(at)) {
        for (at++; *at && !strchr("\r\n", *at);)
            at = *at == '\\' && at[1] ? at + 2 + (at[1] == '\r' && at[2] == '\n') : step(at);
        return at;
    }
    char quote = *at++;
    if (quote != '"' && quote != '\'')
        return at;
    while (*at && *at != quote && !is_line_end(*at))
        at += 1 + (*at == '\\' && at[1]);
    return at + (*at == quote);
}

/* The first of the marks outside brackets, or a bracket that closes, or the end of the text. */
static const char *find(const char *at, const char *marks) {
    for (int depth = 0; *at; at = step(at)) {
        if (!depth && (strchr(marks, *at) || strchr(")]}", *at)))
            break;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
    return at;
}

static const char *skip_comments(const char *at) {
    while (is_comment(at += strspn(at, SPACES)) || is_definition(at))
        at = step(at);
    return at;
}

static size_t column_of(const Body *body, const char *at) {
    const char *start = at;
    while (start > body->text && !is_line_end(start[-1]))
        start--;
    size_t column = 0;
    for (; start < at; start++)
        column = *start == '\t' ? column / 8 * 8 + 8 : column + 1;
    return column;
}

/* The comments beside a declaration go on over the next lines while they stay well to its right. */
static const char *skip_side_comments(const Body *body, const char *at, size_t column,
                                      bool *is_line_comment) {
    *is_line_comment = false;
    for (bool has_one = false;; has_one = true) {
        const char *next = at + strspn(at, BLANKS);
        if (has_one && is_line_end(*next)) {
            next += next[0] == '\r' && next[1] == '\n' ? 2 : 1;
            next += strspn(next, BLANKS);
            if (column_of(body, next) <= column + 4)
                return at;
        }
        if (!is_comment(next))
            return at;
        const char *end = step(next), *after = end + strspn(end, BLANKS);
        /* With more code after it on its line, a comment introduces that code. */
        if (*after && !strchr("\r\n}", *after) && !is_comment(after))
            return at;
        *is_line_comment = next[1] == '/';
        at = end;
    }
}

static bool has_directive(const Body *body) {
    for (const char *at = body->open; at < body->close; at = step(at))
        if (*at == '#' && !is_definition(at))
            return true;
    return false;
}

/* A declaration with no field, such as a static assertion, goes with the one after it. */
static bool cut(Body *body, uint32_t field_count, const char **rest) {
    uint32_t field = 0;
    const char *at = *rest;
    while (field < field_count) {
        Declaration declaration = {
            .lead = at, .start = at + strspn(at, SPACES), .first_field = field};
        for (; !declaration.field_count; at = declaration.semicolon + 1) {
            declaration.code = skip_comments(at);
            declaration.semicolon = find(declaration.code, ";");
            if (*declaration.semicolon != ';')
                return false;
            for (; field < field_count &&
                   body->text + body->field_offsets[field] < declaration.semicolon;
                 field++) {
                body->declaration_of[field] = body->declarations->len;
                declaration.field_count++;
            }
        }
        at = skip_side_comments(body, at, column_of(body, declaration.code),
                                &declaration.ends_in_line_comment);
        for (const char *next; is_definition(next = at + strspn(at, SPACES)); at = step(next))
            declaration.ends_in_line_comment = true;
        declaration.end = at;
        g_array_append_val(body->declarations, declaration);
    }
    *rest = at;
    return true;
}

/* In `const char *const a, b`, the first declarator starts at the star. */
static const char *first_declarator(const Body *body, const Declaration *declaration) {
    const char *name = body->text + body->field_offsets[declaration->first_field];
    for (const char *at = declaration->code; (at = find(at, "*(")) < name; at++) {
        if (*at == '*')
            return at;
        const char *close = find(at + 1, "");
        if (close > name)
            return at;
        at = close;
    }
    return name;
}

static bool can_be_split(const Declaration *declaration) {
    for (const char *at = declaration->code; at < declaration->semicolon; at = step(at))
        if (*at == '{' || *at == '#' || is_comment(at))
            return false;
    return true;
}

static void append_range(GString *out, const char *start, const char *end) {
    g_string_append_len(out, start, end - start);
}

/* Writes a declaration for `count` of the fields that one declaration declared. */
static void append_part(GString *out, const Body *body, const Declaration *declaration,
                        const uint32_t *fields, uint32_t count) {
    const char *first = first_declarator(body, declaration);
    bool has_first = false;
    for (uint32_t i = 0; i < count; i++)
        has_first |= fields[i] == declaration->first_field;
    append_range(out, has_first ? declaration->start : declaration->code, first);
    for (uint32_t i = 0; i < count; i++) {
        const char *start = first;
        for (uint32_t field = declaration->first_field; field < fields[i]; field++)
            start = find(start, ",;") + 1;
        start += strspn(start, SPACES);
        g_string_append(out, i ? ", " : g_ascii_isspace(first[-1]) || *start == '*' ? "" : " ");
        append_range(out, start, find(start, ",;"));
    }
    append_range(out, declaration->semicolon,
                 has_first ? declaration->end : declaration->semicolon + 1);
}

/* The last line end of a lead, with the indent after it; the whole lead if it has no line end. */
static const char *last_line_of(const Declaration *declaration) {
    const char *at = declaration->start;
    while (at > declaration->lead && !is_line_end(*at))
        at--;
    return at > declaration->lead && *at == '\n' && at[-1] == '\r' ? at - 1 : at;
}

typedef struct {
    GString *out;
    const char *line_end;
    bool needs_line_end; /* what was written last ends in a line comment */
} Writer;

static void append_lead(Writer *writer, const char *start, const char *end) {
    if (writer->needs_line_end && !has_line_end(start, end))
        g_string_append(writer->out, writer->line_end);
    append_range(writer->out, start, end);
}

/* Blank lines part groups of fields, so they stay where they are when a field moves away. */
static const Declaration *keeper_of_blank_lines(const Body *body, const Order *order,
                                                uint32_t field) {
    const Declaration *keeper =
        &g_array_index(body->declarations, Declaration, body->declaration_of[field]);
    for (; last_line_of(keeper) == keeper->lead && field && order->moved[field - 1]; field--)
        keeper = &g_array_index(body->declarations, Declaration, body->declaration_of[field - 1]);
    return keeper;
}

static const char *assemble(const Body *body, const Order *order, Writer *writer) {
    for (uint32_t i = 0, count; i < order->count; i += count) {
        uint32_t field = order->fields[i], index = body->declaration_of[field];
        const Declaration *declaration = &g_array_index(body->declarations, Declaration, index);
        bool is_whole = true, has_first = false;
        for (count = 0;
             i + count < order->count && body->declaration_of[order->fields[i + count]] == index;
             count++) {
            is_whole &= order->fields[i + count] == declaration->first_field + count;
            has_first |= order->fields[i + count] == declaration->first_field;
        }
        is_whole &= count == declaration->field_count;
        if (!is_whole && !can_be_split(declaration))
            return "declares several fields at once, with a comment or a type's definition among "
                   "them";

        const Declaration *keeper = i ? keeper_of_blank_lines(body, order, field)
                                      : &g_array_index(body->declarations, Declaration, 0);
        if (!i || (!order->moved[field] &&
                   (field == declaration->first_field || order->moved[declaration->first_field])))
            append_range(writer->out, keeper->lead, last_line_of(keeper));
        const Declaration *model =
            i || has_line_end(declaration->lead, declaration->start) ? declaration : keeper;
        append_lead(writer, last_line_of(model), model->start);
        if (is_whole)
            append_range(writer->out, declaration->start, declaration->end);
        else
            append_part(writer->out, body, declaration, order->fields + i, count);
        writer->needs_line_end = has_first && declaration->ends_in_line_comment;
    }
    return NULL;
}

const char *body_reorder(const char *text, size_t start, const size_t *field_offsets,
                         const Order *order, Edit *edit) {
    g_autoptr(GArray) declarations = g_array_new(false, false, sizeof(Declaration));
    g_autofree uint32_t *declaration_of = g_new(uint32_t, order->count);
    Body body = {text, find(text + start, "{;"), NULL, field_offsets, declarations, declaration_of};
    if (*body.open != '{' || body.open > text + field_offsets[0])
        return "is defined by a macro";
    body.close = find(body.open + 1, "");
    if (has_directive(&body))
        return "has `#if` or another directive among its fields";
    bool is_line_comment;
    const char *first = skip_side_comments(&body, body.open + 1, SIZE_MAX / 2, &is_line_comment),
               *rest = first;
    if (*body.close != '}' || !cut(&body, order->count, &rest))
        return "is defined by a macro";

    g_autoptr(GString) out = g_string_new(NULL);
    Writer writer = {out, text_line_end(text, body.open - text), is_line_comment};
    const char *obstacle = assemble(&body, order, &writer);
    if (obstacle)
        return obstacle;
    const char *end = rest + strspn(rest, SPACES);
    append_lead(&writer, rest, end);
    *edit = (Edit){first - text, end - text, g_strdup(out->str)};
    return NULL;
}
