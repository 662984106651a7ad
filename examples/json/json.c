/* Reads JSON from standard input and prints it again without spaces. `\u` escapes are not read. */
#include <string.h>
#include <tenure.h>

tn_strict;

TN_DECLARE(Json);
TN_DECLARE(Member);
TN_VEC(Json);
TN_VEC(Member);
TN_ENUM(Json, (Null), (Bool, int), (Number, double), (Text, tn_string), (Array, tn_vec_t(Json)),
        (Object, tn_vec_t(Member)));
struct Member {
    tn_string key;
    Json value;
};
TN_TYPE(Member, NULL, TN_FIELD(tn_string, key), TN_FIELD(Json, value));
TN_RESULT(Parsed, Json, tn_string);
TN_RESULT(Quoted, tn_string, tn_string);

enum { MAX_DEPTH = 500 };
static const char ESCAPES[] = "\"\\/bfnrt", ESCAPED[] = "\"\\/\b\f\n\r\t";

static const char *tn_ref find(const char *tn_ref set, char byte) {
    return byte ? strchr(set, byte) : NULL;
}

static bool eat(tn_str *tn_mut rest, const char *tn_ref word) {
    *rest = tn_str_trim(*rest);
    bool is_next = tn_str_starts_with(*rest, tn_str_from(word));
    if (is_next)
        *rest = tn_subslice(*rest, strlen(word), rest->length);
    return is_next;
}

static tn_string expected(const tn_str *tn_ref rest, const char *tn_ref what) {
    return tn_string_format("expected %s, %zu bytes before the end", what, rest->length);
}

static Quoted parse_text(tn_str *tn_mut rest) {
    tn_local(tn_string) text = {0};
    if (!eat(rest, "\""))
        return tn_make(Quoted, Err, expected(rest, "a string"));
    for (size_t i = 0; i < rest->length; i++) {
        char byte = tn_at(*rest, i);
        if (byte == '"') {
            *rest = tn_subslice(*rest, i + 1, rest->length);
            return tn_make(Quoted, Ok, tn_move(text));
        }
        if (byte == '\\') {
            const char *tn_ref escape = ++i < rest->length ? find(ESCAPES, tn_at(*rest, i)) : 0;
            if (!escape)
                return tn_make(Quoted, Err, expected(rest, "an escape"));
            byte = ESCAPED[escape - ESCAPES];
        }
        tn_string_push(&text, byte);
    }
    return tn_make(Quoted, Err, expected(rest, "a closing quote"));
}

static Parsed parse(tn_str *tn_mut rest, int depth);

static Parsed parse_array(tn_str *tn_mut rest, int depth) {
    tn_vec(Json) items = {0};
    while (!eat(rest, "]")) {
        if (items.length && !eat(rest, ","))
            return tn_make(Parsed, Err, expected(rest, "`,` or `]`"));
        tn_vec_push(&items, tn_try(Parsed, parse(rest, depth)));
    }
    return tn_make(Parsed, Ok, tn_make(Json, Array, tn_move(items)));
}

static Parsed parse_object(tn_str *tn_mut rest, int depth) {
    tn_vec(Member) members = {0};
    while (!eat(rest, "}")) {
        if (members.length && !eat(rest, ","))
            return tn_make(Parsed, Err, expected(rest, "`,` or `}`"));
        tn_local(tn_string) key = tn_try(Parsed, parse_text(rest));
        if (!eat(rest, ":"))
            return tn_make(Parsed, Err, expected(rest, "`:`"));
        Json value = tn_try(Parsed, parse(rest, depth));
        tn_vec_push(&members, (Member){tn_move(key), value});
    }
    return tn_make(Parsed, Ok, tn_make(Json, Object, tn_move(members)));
}

static Parsed parse(tn_str *tn_mut rest, int depth) {
    if (depth == MAX_DEPTH)
        return tn_make(Parsed, Err, expected(rest, "less nesting"));
    if (eat(rest, "null"))
        return tn_make(Parsed, Ok, tn_make(Json, Null));
    if (eat(rest, "true"))
        return tn_make(Parsed, Ok, tn_make(Json, Bool, true));
    if (eat(rest, "false"))
        return tn_make(Parsed, Ok, tn_make(Json, Bool, false));
    if (eat(rest, "["))
        return parse_array(rest, depth + 1);
    if (eat(rest, "{"))
        return parse_object(rest, depth + 1);
    if (tn_str_starts_with(*rest, tn_str_from("\"")))
        return tn_make(Parsed, Ok, tn_make(Json, Text, tn_try(Parsed, parse_text(rest))));
    size_t length = 0;
    while (length < rest->length && find("0123456789+-.eE", tn_at(*rest, length)))
        length++;
    double number;
    if (!tn_str_parse_double(tn_subslice(*rest, 0, length), &number))
        return tn_make(Parsed, Err, expected(rest, "a value"));
    *rest = tn_subslice(*rest, length, rest->length);
    return tn_make(Parsed, Ok, tn_make(Json, Number, number));
}

static void print_text(const tn_string *tn_ref text) {
    putchar('"');
    tn_each(byte, *text) {
        const char *tn_ref escaped = find(ESCAPED, *byte);
        if (escaped)
            putchar('\\');
        putchar(escaped ? ESCAPES[escaped - ESCAPED] : *byte);
    }
    putchar('"');
}

static void print(const Json *tn_ref json) {
    int count = 0;
    tn_match(*json) {
    case Json_Null:
        printf("null");
        break;
    case Json_Bool:
        printf("%s", tn_as(*json, Bool) ? "true" : "false");
        break;
    case Json_Number:
        printf("%.15g", tn_as(*json, Number));
        break;
    case Json_Text:
        print_text(&tn_as(*json, Text));
        break;
    case Json_Array:
        putchar('[');
        tn_each(item, tn_as(*json, Array)) {
            printf("%s", count++ ? "," : "");
            print(item);
        }
        putchar(']');
        break;
    case Json_Object:
        putchar('{');
        tn_each(member, tn_as(*json, Object)) {
            printf("%s", count++ ? "," : "");
            print_text(&member->key);
            putchar(':');
            print(&member->value);
        }
        putchar('}');
    }
}

int main(void) {
    tn_local(tn_string) input = {0}, line = {0};
    while (tn_read_line(stdin, &line))
        tn_string_append_format(&input, "%s\n", tn_string_text(&line));
    tn_str rest = tn_as_str(input);
    tn_local(Parsed) parsed = parse(&rest, 0);
    if (tn_is(parsed, Ok) && tn_str_trim(rest).length)
        tn_replace(Parsed, &parsed, tn_make(Parsed, Err, expected(&rest, "the end")));
    if (tn_is(parsed, Err)) {
        fprintf(stderr, "%s\n", tn_string_text(&tn_as(parsed, Err)));
        return 1;
    }
    print(&tn_as(parsed, Ok));
    putchar('\n');
}
