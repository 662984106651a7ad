/* Taking text apart: ends, parts, numbers and lines. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tenure/builtin.h>

bool tn_str_starts_with(tn_str text, tn_str prefix) {
    return text.length >= prefix.length &&
           tn_str_equal(tn_subslice(text, 0, prefix.length), prefix);
}

bool tn_str_ends_with(tn_str text, tn_str suffix) {
    return text.length >= suffix.length &&
           tn_str_equal(tn_subslice(text, text.length - suffix.length, text.length), suffix);
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

tn_str tn_str_trim(tn_str text) {
    size_t start = 0, end = text.length;
    while (start < end && is_space(text.data[start]))
        start++;
    while (start < end && is_space(text.data[end - 1]))
        end--;
    return tn_subslice(text, start, end);
}

bool tn_str_split(tn_str *rest, tn_str separator, tn_str *part) {
    if (!separator.length)
        tn_panic("text cannot be split at an empty separator");
    if (!rest->length)
        return false;
    size_t at = tn_str_find(*rest, separator), length = rest->length;
    *part = tn_subslice(*rest, 0, at == TN_NOT_FOUND ? length : at);
    *rest = tn_subslice(*rest, at == TN_NOT_FOUND ? length : at + separator.length, length);
    return true;
}

bool tn_str_parse_long(tn_str text, long *number) {
    bool is_negative = text.length && text.data[0] == '-';
    size_t start = is_negative || (text.length && text.data[0] == '+');
    long sum = 0;
    for (size_t i = start; i < text.length; i++) {
        int digit = text.data[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, is_negative ? -digit : digit, &sum))
            return false;
    }
    if (start == text.length)
        return false;
    *number = sum;
    return true;
}

bool tn_str_parse_double(tn_str text, double *number) {
    tn_local(tn_string) copy = tn_string_from(text);
    if (!copy.length || strspn(copy.data, "0123456789+-.eE") != copy.length)
        return false;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        tn_out_of_memory(sizeof plain);
    char *end;
    double value = strtod_l(copy.data, &end, plain);
    freelocale(plain);
    if (*end || isinf(value))
        return false;
    *number = value;
    return true;
}

bool tn_read_line(FILE *file, tn_string *line) {
    tn_string_truncate(line, 0);
    int byte;
    flockfile(file);
    while ((byte = getc_unlocked(file)) != EOF && byte != '\n')
        tn_string_push(line, (char)byte);
    funlockfile(file);
    if (byte == '\n' && line->length && line->data[line->length - 1] == '\r')
        tn_string_truncate(line, line->length - 1);
    return byte != EOF || (line->length && !ferror(file));
}
