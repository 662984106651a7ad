/* Strings. An owned string with a buffer always has room for, and holds, a NUL after its end. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <tenure/str.h>
#include <tenure/vec.h>

int tn_str_compare(tn_str a, tn_str b) {
    size_t common = a.length < b.length ? a.length : b.length;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool tn_str_equal(tn_str a, tn_str b) {
    return a.length == b.length && tn_str_compare(a, b) == 0;
}

size_t tn_str_find(tn_str text, tn_str needle) {
    if (needle.length == 0)
        return 0;
    if (needle.length > text.length)
        return TN_NOT_FOUND;
    const char *found = memmem(text.data, text.length, needle.data, needle.length);
    return found ? (size_t)(found - text.data) : TN_NOT_FOUND;
}

bool tn_string_try_append(tn_string *string, tn_str text) {
    if (text.length == 0)
        return true;
    uintptr_t offset = (uintptr_t)text.data - (uintptr_t)string->data;
    bool is_own = offset < string->length;
    if (text.length == SIZE_MAX || !tn_vec_try_reserve(string, text.length + 1))
        return false;
    memcpy(string->data + string->length, is_own ? string->data + offset : text.data, text.length);
    string->length += text.length;
    string->data[string->length] = '\0';
    return true;
}

void tn_string_append(tn_string *string, tn_str text) {
    if (!tn_string_try_append(string, text))
        tn_out_of_memory(string->length + text.length);
}

tn_string tn_string_from(tn_str text) {
    if (!text.length)
        return (tn_string){0};
    return (tn_string){text.length, tn_box_str_from(text).data, text.length + 1};
}

tn_box_str tn_box_str_from(tn_str text) {
    char *data = tn_alloc(text.length + 1, 1);
    if (text.length)
        memcpy(data, text.data, text.length);
    data[text.length] = '\0';
    return (tn_box_str){text.length, data};
}

void tn_string_push(tn_string *string, char byte) {
    tn_vec_reserve(string, 2);
    string->data[string->length++] = byte;
    string->data[string->length] = '\0';
}

static tn_string format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        tn_panic("formatting a string failed: %m");
    tn_string string = {.length = length, .capacity = (size_t)length + 1};
    string.data = tn_alloc(string.capacity, 1);
    vsnprintf(string.data, string.capacity, format, arguments);
    return string;
}

tn_string tn_string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tn_string string = format_list(format, arguments);
    va_end(arguments);
    return string;
}

void tn_string_append_list(tn_string *string, const char *format, va_list arguments) {
    tn_string more = format_list(format, arguments);
    tn_string_append(string, tn_as_str(more));
    tn_free(more.data);
}

void tn_string_append_format(tn_string *string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tn_string_append_list(string, format, arguments);
    va_end(arguments);
}

void tn_string_truncate(tn_string *string, size_t length) {
    if (length < string->length) {
        string->length = length;
        string->data[length] = '\0';
    }
}

const char *tn_string_text(const tn_string *string) {
    return string->data ? string->data : "";
}
