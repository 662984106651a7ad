/* From libclang's locations to the text that the user wrote. */
#ifndef TENURE_FRONT_SPANS_H
#define TENURE_FRONT_SPANS_H

#include <tenure/annotations.h>

#include "front/builder.h"

GArray *spans_new_files(void);

/* A file's absolute path without `.` or `..`. */
char *tn_own file_path(CXFile file);

Span span_between(Builder *builder, CXSourceLocation begin, CXSourceLocation end);
Span span_of_extent(Builder *builder, CXCursor cursor);
Span span_of_name(Builder *builder, CXCursor declaration, StringId name);
/* The last character of a statement: for a block, its `}`. */
Span span_of_end(Builder *builder, CXCursor statement);

/* A file's text from a location on, as one of libclang's locators places it. */
typedef void Locator(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);
typedef struct {
    CXFile file;
    const char *rest;
} Text;
Text text_from(Builder *builder, Locator *locator, CXSourceLocation location);

/* The token that is spelled at a location, even inside a macro. It is cut to fit. */
typedef struct {
    char text[48];
} Word;
Word word_at(const Builder *builder, CXSourceLocation location);

#endif
