/* Users' bytes, made fit to show. */
#include "report/display.h"

#include <string.h>

enum {
    TAB_WIDTH = 4,
    CONTROL_PICTURES = 0x2400,
    BYTE_ORDER_MARK = 0xfeff,
    REPLACEMENT = 0xfffd,
};

static bool changes_direction(gunichar c) {
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0x200e ||
           c == 0x200f || c == 0x61c;
}

/* Takes one character off the text, and returns the one to show for it. */
static gunichar take_character(Text *text) {
    gunichar c = (unsigned char)*text->start;
    size_t size = 1;
    if (c >= 0x80) {
        c = g_utf8_get_char_validated(text->start, (gssize)text->length);
        if (g_unichar_validate(c))
            size = g_unichar_to_utf8(c, NULL);
        else
            c = REPLACEMENT;
    }
    text->start += size;
    text->length -= size;
    if (c < ' ' && c != '\t')
        return CONTROL_PICTURES + c;
    bool is_control = (c >= 0x7f && c < 0xa0) || c == 0x2028 || c == 0x2029;
    return is_control || changes_direction(c) ? REPLACEMENT : c;
}

static size_t character_width(gunichar c) {
    if (c < 0x80)
        return c == '\t' ? TAB_WIDTH : 1;
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

void display_append(GString *out, Text text) {
    while (text.length) {
        gunichar c = take_character(&text);
        if (c == '\t')
            g_string_append_printf(out, "%*s", TAB_WIDTH, "");
        else if (c < 0x80)
            g_string_append_c(out, (char)c);
        else if (c != BYTE_ORDER_MARK)
            g_string_append_unichar(out, c);
    }
}

void display_append_string(GString *out, const char *text) {
    display_append(out, (Text){text, strlen(text)});
}

char *display_text(Text text) {
    GString *out = g_string_sized_new(text.length);
    display_append(out, text);
    return g_string_free(out, FALSE);
}

char *display_string(const char *text) {
    return display_text((Text){text, strlen(text)});
}

size_t display_width(Text text) {
    size_t width = 0;
    while (text.length)
        width += character_width(take_character(&text));
    return width;
}

Text display_head(Text text, size_t width) {
    Text rest = text;
    for (size_t used = 0; rest.length;) {
        size_t taken = text.length - rest.length;
        used += character_width(take_character(&rest));
        if (used > width)
            return (Text){text.start, taken};
    }
    return text;
}

Text display_tail(Text text, size_t width) {
    /* No need to measure all of a very long line: its end is enough, even if it is all accents. */
    size_t enough = 16 * width;
    if (text.length > enough)
        text = (Text){text.start + text.length - enough, enough};
    for (size_t left = display_width(text); left > width;)
        left -= character_width(take_character(&text));
    return text;
}
