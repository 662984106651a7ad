/* Cuts a file at each `;`, brace and label, and keeps a stack of the blocks that are open. */
#include "report/outline.h"

#include <stdbool.h>
#include <string.h>

#include "base/words.h"

typedef struct {
    Text guard, after;
    Text last; /* its latest statement; for one with a block, what precedes the brace */
} Block;

typedef struct {
    const char *start;
    Block block;
    guint function;
} Piece;

struct Outline {
    GArray *pieces;    /* Piece, in the order of the text */
    GArray *functions; /* Text */
};

/* Past the comment or the byte of white space at `at`; otherwise `at` itself. */
static const char *skip_blank(const char *at, const char *end) {
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\r\n");
    if (at[0] != '/' || at[1] != '*')
        return at + !g_ascii_isgraph(*at);
    const char *close = memmem(at + 2, end - at - MIN(end - at, 2), "*/", 2);
    return close ? close + 2 : end;
}

/* Past the literal at `at`, or past one byte. */
static const char *skip_token(const char *at, const char *end) {
    char quote = *at++;
    if (quote != '"' && quote != '\'')
        return at;
    while (at < end && *at != quote && *at != '\n' && *at != '\r')
        at += *at == '\\' ? 2 : 1;
    return MIN(at + 1, end);
}

static const char *skip_directive(const char *at, const char *end) {
    while (at < end && *at != '\n' && *at != '\r') {
        if (*at == '\\')
            at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        else
            at = g_ascii_isgraph(*at) && *at != '/' ? at + 1 : MAX(skip_blank(at, end), at + 1);
    }
    return MIN(at, end);
}

static bool starts_with_word(Text text, const char *word) {
    size_t length = strlen(word);
    return text.length >= length && strncmp(text.start, word, length) == 0 &&
           !is_word_byte(text.start[length]);
}

/* A new branch in front of an `if` leaves its guard as it was. */
static Text without_else(Text guard) {
    if (!starts_with_word(guard, "else"))
        return guard;
    const char *end = guard.start + guard.length, *at = guard.start + strlen("else");
    for (const char *next; at < end && (next = skip_blank(at, end)) != at;)
        at = next;
    return at < end ? (Text){at, end - at} : guard;
}

static void end_piece(Outline *outline, GArray *blocks, Text piece, char sign) {
    Block *block = &g_array_index(blocks, Block, blocks->len - 1);
    const char *at = piece.start + piece.length;
    if (sign == '{') {
        Block inner = {0};
        if (blocks->len > 1)
            inner = (Block){.guard = without_else(piece), .after = block->last};
        block->last = piece;
        g_array_append_val(blocks, inner);
    } else if (sign == '}' && blocks->len > 1) {
        g_array_set_size(blocks, blocks->len - 1);
    } else if (sign == ':' &&
               (starts_with_word(piece, "case") || starts_with_word(piece, "default"))) {
        block->guard = piece;
    } else if (sign == ';') {
        block->last = piece;
    }
    Text *function = &g_array_index(outline->functions, Text, outline->functions->len - 1);
    function->length = at - function->start;
    if (blocks->len == 1)
        g_array_append_val(outline->functions, ((Text){at, 0}));
}

Outline *outline_new(Text text) {
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){g_array_new(FALSE, FALSE, sizeof(Piece)),
                         g_array_new(FALSE, FALSE, sizeof(Text))};
    g_array_append_val(outline->functions, text);
    g_autoptr(GArray) blocks = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Block)), 1);
    const char *start = NULL, *end = text.start + text.length;
    unsigned parentheses = 0;
    bool has_question = false;
    for (const char *at = text.start, *next; at < end; at = next) {
        if ((next = *at == '#' ? skip_directive(at, end) : skip_blank(at, end)) != at)
            continue;
        next = skip_token(at, end);
        if (!start) {
            Piece piece = {start = at, g_array_index(blocks, Block, blocks->len - 1),
                           outline->functions->len - 1};
            g_array_append_val(outline->pieces, piece);
        }
        parentheses += (*at == '(') - (*at == ')' && parentheses);
        has_question |= *at == '?';
        if (*at == '{' || *at == '}' ||
            (!parentheses && (*at == ';' || (*at == ':' && !has_question)))) {
            end_piece(outline, blocks, (Text){start, at - start}, *at);
            start = NULL;
            parentheses = 0;
            has_question = false;
        }
    }
    return outline;
}

void outline_free(Outline *outline) {
    g_array_unref(outline->pieces);
    g_array_unref(outline->functions);
    g_free(outline);
}

Surroundings outline_find(const Outline *outline, const char *place) {
    guint before = 0; /* how many pieces start at the place, or earlier */
    for (guint end = outline->pieces->len; before < end;) {
        guint middle = before + (end - before) / 2;
        if (g_array_index(outline->pieces, Piece, middle).start <= place)
            before = middle + 1;
        else
            end = middle;
    }
    if (!before)
        return (Surroundings){0};
    const Piece *piece = &g_array_index(outline->pieces, Piece, before - 1);
    Text function = g_array_index(outline->functions, Text, piece->function);
    Text lead = {piece->start, place - piece->start};
    static const char *const guards[] = {"if", "else", "for", "while"};
    for (size_t i = 0; i < G_N_ELEMENTS(guards); i++)
        if (starts_with_word(lead, guards[i]))
            return (Surroundings){without_else(lead), piece->block.last, function};
    const Block *block = &piece->block;
    return (Surroundings){block->guard, block->guard.length ? block->after : block->last, function};
}

char *outline_squeeze(Text code, size_t most) {
    g_autoptr(GString) squeezed = g_string_new(NULL);
    const char *end = code.length ? code.start + code.length : code.start;
    for (const char *at = code.start, *next; at != end && squeezed->len < most; at = next) {
        next = MIN(skip_blank(at, end), end);
        if (next == at)
            g_string_append_len(squeezed, at, (next = skip_token(at, end)) - at);
    }
    return g_utf8_make_valid(squeezed->str, (gssize)MIN(squeezed->len, most));
}
