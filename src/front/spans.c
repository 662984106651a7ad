/* Spans. The hard part is code that comes from macros.
 *
 * With `#define DROP(p) free(p)`, the call in `DROP(a->b)` spans all of `DROP(a->b)` and is marked
 * as coming from a macro, while its argument spans `a->b` and is not.
 */
#include "front/spans.h"

#include <string.h>

#include "base/paths.h"
#include "base/text_file.h"
#include "base/words.h"

enum { LONGEST_SPAN = (1 << 14) - 1 };

typedef struct {
    StringId path;
    char *text; /* read on first use: asking libclang walks every location of the unit */
    size_t size;
} SourceFile;

typedef struct {
    CXFile file;
    unsigned line, column, offset;
} Position;

static void clear_file(void *file) {
    g_free(((SourceFile *)file)->text);
}

GArray *spans_new_files(void) {
    GArray *files = g_array_new(false, true, sizeof(SourceFile));
    g_array_set_clear_func(files, clear_file);
    return g_array_set_size(files, 1);
}

char *file_path(CXFile file) {
    CXString name = clang_getFileName(file);
    char *path = path_tidy(clang_getCString(name) ?: "", NULL);
    clang_disposeString(name);
    return path;
}

static SourceFile *source_file(Builder *builder, CXFile file) {
    uint32_t row = index_map_get(&builder->file_rows, (uintptr_t)file);
    if (!row) {
        g_autofree char *path = file_path(file);
        SourceFile added = {.path = intern(builder, path)};
        row = builder->files->len;
        g_array_append_val(builder->files, added);
        index_map_put(&builder->file_rows, (uintptr_t)file, row);
    }
    return ROW(builder->files, SourceFile, row);
}

/* The text from a position to the end of its file. */
static const char *text_at(Builder *builder, Position at) {
    SourceFile *file = source_file(builder, at.file);
    if (!file->text && builder->has_substitutes && at.file) {
        const char *parsed = clang_getFileContents(builder->tu, at.file, &file->size);
        file->text = g_strndup(parsed, file->size);
    }
    if (!file->text &&
        !g_file_get_contents(text_of(builder, file->path), &file->text, &file->size, NULL))
        file->text = g_strdup("");
    return file->text + MIN(at.offset, file->size);
}

static Position locate(Locator *locator, CXSourceLocation location) {
    Position at;
    locator(location, &at.file, &at.line, &at.column, &at.offset);
    return at;
}

Text text_from(Builder *builder, Locator *locator, CXSourceLocation location) {
    Position at = locate(locator, location);
    return (Text){at.file, text_at(builder, at)};
}

static bool is_at(Locator *locator, CXSourceLocation location, Position at) {
    CXFile file;
    unsigned offset;
    locator(location, &file, NULL, NULL, &offset);
    return file == at.file && offset == at.offset;
}

static bool names_assertion(const char *text) {
    size_t length = word_length(text), word = strlen("assert");
    for (size_t at = 0; at + word <= length; at++)
        if (!g_ascii_strncasecmp(text + at, "assert", word))
            return true;
    return false;
}

static Span make_span(Builder *builder, Position at, size_t length, bool in_macro) {
    if (at.line == 1 && at.column > 3 &&
        text_mark_length(text_at(builder, (Position){.file = at.file})))
        at.column -= 3;
    return (Span){.file = source_file(builder, at.file)->path,
                  .line = at.line,
                  .column = MIN(at.column, UINT16_MAX),
                  .length = length <= LONGEST_SPAN ? length : 0,
                  .in_macro = in_macro,
                  .in_assertion = in_macro && names_assertion(text_at(builder, at))};
}

/* Reads at least `least` bytes, and on until all brackets are closed. 0 if the line ends first, or
 * (with `leaves` set) if the text runs out of the macro argument that it starts in. */
static size_t balanced_length(const char *text, size_t least, bool *leaves) {
    int depth = 0;
    char quote = 0;
    size_t at = 0;
    for (; at < least || depth > 0; at++) {
        char c = text[at];
        if (!c || c == '\n' || at > LONGEST_SPAN)
            return 0;
        if (quote) {
            at += c == '\\' && text[at + 1];
            quote = c == quote ? 0 : quote;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '(') {
            depth++;
        } else if ((c == ')' || c == ',') && depth == 0) {
            *leaves = true;
            return 0;
        } else if (c == ')') {
            depth--;
        }
    }
    return at;
}

/* The length of `NAME` or `NAME(...)`. */
static size_t macro_call_length(const char *text) {
    size_t name = word_length(text);
    size_t bracket = name + strspn(text + name, " \t");
    bool leaves;
    return text[bracket] == '(' ? balanced_length(text, bracket + 1, &leaves) : name;
}

static Span span_of_macro_call(Builder *builder, Position at) {
    return make_span(builder, at, macro_call_length(text_at(builder, at)), true);
}

Span span_between(Builder *builder, CXSourceLocation begin, CXSourceLocation end) {
    Position from = locate(clang_getFileLocation, begin), to = locate(clang_getFileLocation, end);
    if (!from.file)
        return (Span){0};
    bool is_ordered = to.file == from.file && to.offset > from.offset;
    size_t length = is_ordered && to.line == from.line ? to.offset - from.offset : 0;
    if (clang_Location_isFromMainFile(begin) && clang_Location_isFromMainFile(end))
        return make_span(builder, from, length, false);

    bool begins_in_argument = !is_at(clang_getExpansionLocation, begin, from);
    bool ends_in_argument = !is_at(clang_getExpansionLocation, end, to);
    if (begins_in_argument || ends_in_argument) {
        bool leaves = !is_ordered;
        size_t closed =
            is_ordered ? balanced_length(text_at(builder, from), to.offset - from.offset, &leaves)
                       : 0;
        if (leaves && begins_in_argument)
            return span_of_macro_call(builder, locate(clang_getExpansionLocation, begin));
        length = closed;
    }
    if (is_at(clang_getSpellingLocation, begin, from))
        return make_span(builder, from, length, false);
    size_t call = macro_call_length(text_at(builder, from));
    if (!is_ordered)
        length = call;
    return make_span(builder, from, length, length ? length <= call : !call || !is_ordered);
}

Span span_of_extent(Builder *builder, CXCursor cursor) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    return span_between(builder, clang_getRangeStart(extent), clang_getRangeEnd(extent));
}

Span span_of_name(Builder *builder, CXCursor declaration, StringId name) {
    CXSourceLocation location = clang_getCursorLocation(declaration);
    Position at = locate(clang_getFileLocation, location);
    if (!at.file)
        return (Span){0};
    if (!is_at(clang_getSpellingLocation, location, at))
        return span_of_macro_call(builder, at);
    return make_span(builder, at, strlen(text_of(builder, name)), false);
}

Span span_of_end(Builder *builder, CXCursor statement) {
    Position at =
        locate(clang_getFileLocation, clang_getRangeEnd(clang_getCursorExtent(statement)));
    if (!at.file || at.column < 2)
        return (Span){0};
    at.column--;
    at.offset--;
    if (statement.kind == CXCursor_CompoundStmt && *text_at(builder, at) != '}') {
        Span whole = span_of_extent(builder, statement);
        if (whole.in_macro)
            return whole;
    }
    return make_span(builder, at, 1, false);
}

Word word_at(const Builder *builder, CXSourceLocation location) {
    Word word = {""};
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(builder->tu, clang_getRange(location, location), &tokens, &count);
    if (count) {
        CXString spelling = clang_getTokenSpelling(builder->tu, tokens[0]);
        g_strlcpy(word.text, clang_getCString(spelling), sizeof word.text);
        clang_disposeString(spelling);
    }
    clang_disposeTokens(builder->tu, tokens, count);
    return word;
}
