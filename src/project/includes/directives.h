/* The directives that a file starts with, before any code. */
#ifndef TENURE_PROJECT_INCLUDES_DIRECTIVES_H
#define TENURE_PROJECT_INCLUDES_DIRECTIVES_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    DIRECTIVE_INCLUDE,
    DIRECTIVE_FLAG,  /* `#define NAME`, with no value */
    DIRECTIVE_MACRO, /* any other `#define`, or `#undef` */
    DIRECTIVE_IF,
    DIRECTIVE_ELSE, /* `#elif` too */
    DIRECTIVE_ENDIF,
    DIRECTIVE_ONCE,
} DirectiveKind;

typedef struct {
    DirectiveKind kind;
    size_t start, end; /* in the file */
    const char *text;  /* on one line, without comments */
    const char *name;  /* of the flag, or of the header with its opening `<` or `"` */
} Directive;

/* Of Directive. It stops before anything whose meaning could depend on where it stands, or that it
 * does not understand. */
GArray *directives_leading(const char *text, GStringChunk *strings);

typedef struct {
    const char *name;    /* as above */
    bool is_conditional; /* within an `#if` other than the file's guard */
} Include;

/* Of Include: every header that the text seems to include. For estimates only. */
GArray *directives_all_includes(const char *text, GStringChunk *strings);

#endif
