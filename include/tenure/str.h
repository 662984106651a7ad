/* Strings of bytes with a length: tn_str borrows them, tn_string owns them and can grow.
 *
 * tn_at, tn_subslice and tn_each work on both. No encoding is assumed, and NUL is a byte like any
 * other; an owned string also keeps one after its end, for functions that need it.
 */
#ifndef TENURE_STR_H
#define TENURE_STR_H

#include <stdarg.h>
#include <stdio.h>

#include "slice.h"

typedef struct {
    const char *tn_ref data;
    size_t length;
} tn_str;

/* All zero is the empty string. Declare a local one with tn_local(tn_string). */
typedef struct {
    TN_SEALED_ size_t length;
    TN_SEALED_ char *tn_own data;
    TN_SEALED_ size_t capacity;
} tn_string;

/* A boxed string: it cannot grow, and has no spare room. */
typedef struct {
    TN_SEALED_ size_t length;
    TN_SEALED_ char *tn_own data;
} tn_box_str;

/* Borrows a tn_string, a tn_box_str or a slice of char. */
#define tn_as_str(text) TN_VIEW_(TN_FRESH_, tn_str, const char, text)

/* For printf: printf("name: " TN_STR_FORMAT, TN_STR_ARGUMENTS(name)). It names `name` twice. */
#define TN_STR_FORMAT "%.*s"
#define TN_STR_ARGUMENTS(text) (int)(text).length, (text).length ? (text).data : ""

#define TN_NOT_FOUND SIZE_MAX

TN_INLINE_ tn_str tn_str_from(const char *tn_ref text) {
    return (tn_str){text, __builtin_strlen(text)};
}

/* Below, at or above zero, as memcmp; a prefix comes first. */
int tn_str_compare(tn_str a, tn_str b);
bool tn_str_equal(tn_str a, tn_str b);

/* Where `needle` first occurs, or TN_NOT_FOUND. */
size_t tn_str_find(tn_str text, tn_str needle);

bool tn_str_starts_with(tn_str text, tn_str prefix);
bool tn_str_ends_with(tn_str text, tn_str suffix);

/* Without the ASCII white space at either end. */
tn_str tn_str_trim(tn_str text);

/* Cuts the text before the next separator, or all of it, off `*rest`, together with the separator.
 * False when `*rest` is empty: so "a,,b," has the parts "a", "" and "b". */
bool tn_str_split(tn_str *tn_mut rest, tn_str separator,
                  tn_str *tn_out tn_if(result) tn_from(*rest) part);

/* False unless all the text is a decimal number that fits. They ignore the locale. */
bool tn_str_parse_long(tn_str text, long *tn_out tn_if(result) number);
bool tn_str_parse_double(tn_str text, double *tn_out tn_if(result) number);

tn_box_str tn_box_str_from(tn_str text);
tn_string tn_string_from(tn_str text);
__attribute__((format(printf, 1, 2))) tn_string tn_string_format(const char *format, ...);

/* `text` may be part of the string itself. When the try form is false, nothing has changed. */
void tn_string_append(tn_string *tn_mut string, tn_str text);
bool tn_string_try_append(tn_string *tn_mut string, tn_str text);
void tn_string_truncate(tn_string *tn_mut string, size_t length);

void tn_string_push(tn_string *tn_mut string, char byte);

/* The arguments may be parts of the string itself. */
__attribute__((format(printf, 2, 3))) void tn_string_append_format(tn_string *tn_mut string,
                                                                   const char *format, ...);
__attribute__((format(printf, 2, 0))) void
tn_string_append_list(tn_string *tn_mut string, const char *format, va_list arguments);

/* Replaces `*line` with the next line, of any length, less its LF or CRLF. False at the end of the
 * file, or after an error, which `ferror` tells of. */
bool tn_read_line(FILE *file, tn_string *tn_mut line);

/* Never NULL, and ends in NUL. */
const char *tn_ref tn_string_text(const tn_string *tn_ref string);

#endif
