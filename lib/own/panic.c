/* The messages of the run-time checks that end the program. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <tenure/cell.h>
#include <tenure/counts.h>
#include <tenure/enum.h>
#include <tenure/slice.h>

void tn_panic(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tenure: %s\n", message);
    abort();
}

void tn_bad_index_(size_t index, size_t length, const char *file, int line) {
    tn_panic("%s:%d: index %zd is out of bounds: the length is %zu", file, line, index, length);
}

void tn_bad_range_(size_t start, size_t end, size_t length, const char *file, int line) {
    tn_panic("%s:%d: the range %zd to %zd is out of bounds: the length is %zu", file, line, start,
             end, length);
}

void tn_cell_conflict_(int32_t borrows, const char *file, int line) {
    tn_panic("%s:%d: the cell is already borrowed for %s", file, line,
             borrows < 0 ? "writing" : "reading");
}

void tn_count_overflow_(const void *value) {
    tn_panic("too many pointers to the counted value at %p", value);
}

void tn_wrong_variant_(const char *wanted, const char *file, int line) {
    tn_panic("%s:%d: the value's variant is not %s", file, line, wanted);
}
