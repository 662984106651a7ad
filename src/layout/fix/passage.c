#include "layout/fix/passage.h"

Passage *passage_new(void) {
    return g_array_new(false, false, sizeof(Item));
}

Item passage_at(const Passage *passage, int index) {
    return index >= 0 && (guint)index < passage->len ? g_array_index(passage, Item, index)
                                                     : (Item){{.start = ""}, index, -1, 0};
}

bool passage_has(const Passage *passage, int index, const char *words) {
    CToken token = passage_at(passage, index).token;
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == token.length && memcmp(words, token.start, length) == 0)
            return true;
    }
    return false;
}

/* The branches of an `#if` may each open a bracket, so one may never close. */
void passage_add(Passage *passage, CToken token) {
    static const char opening[] = "([{", closing[] = ")]}";
    int index = (int)passage->len;
    Item last = passage_at(passage, index - 1),
         item = {token, index, last.enclosing, last.position};
    if (passage_has(passage, index - 1, "( [ {"))
        item.enclosing = index - 1, item.position = 1;
    item.position += passage_has(passage, index - 1, ",");
    const char *closes = token.kind == C_PUNCTUATOR ? strchr(closing, *token.start) : NULL;
    Item *open = item.enclosing < 0 ? NULL : &g_array_index(passage, Item, item.enclosing);
    if (closes && open && *open->token.start == opening[closes - closing]) {
        open->partner = index;
        item = (Item){token, item.enclosing, open->enclosing, open->position};
    }
    /* In the first column, it ends a function whatever is still open. */
    if (index && closes && *closes == '}' && strchr("\r\n", token.start[-1]))
        item.enclosing = -1;
    g_array_append_val(passage, item);
}

bool passage_has_name(const Passage *passage, int index) {
    return passage_at(passage, index).token.kind == C_WORD &&
           !passage_has(passage, index, "return else do case sizeof");
}

int passage_before_subscripts(const Passage *passage, int index) {
    while (passage_has(passage, index, "]"))
        index = passage_at(passage, index).partner - 1;
    return index;
}

static int after_subscripts(const Passage *passage, int index) {
    while (passage_has(passage, index + 1, "["))
        index = passage_at(passage, index + 1).partner;
    return index;
}

Phrase passage_chain(const Passage *passage, int index) {
    Phrase chain = {index, after_subscripts(passage, index)};
    while (passage_has(passage, chain.first - 1, ". ->")) {
        int base = passage_before_subscripts(passage, chain.first - 2);
        if (passage_has(passage, base, ")")) {
            base = passage_at(passage, base).partner;
            base -= passage_has_name(passage, base - 1);
        } else if (!passage_has_name(passage, base)) { /* a designator */
            return (Phrase){chain.first - 1, chain.last};
        }
        chain.first = base;
    }
    return chain;
}

Phrase passage_grouped(const Passage *passage, Phrase phrase) {
    while (passage_has(passage, phrase.first - 1, "(") &&
           passage_has(passage, phrase.last + 1, ")") &&
           !passage_has_name(passage, phrase.first - 2))
        phrase = (Phrase){phrase.first - 1, phrase.last + 1};
    return phrase;
}

int passage_callee(const Passage *passage, Phrase phrase) {
    int open = passage_at(passage, phrase.first).enclosing;
    bool is_argument = passage_has(passage, phrase.first - 1, "( ,") &&
                       passage_has(passage, phrase.last + 1, ") ,") &&
                       passage_has(passage, open, "(") && passage_has_name(passage, open - 1);
    return is_argument ? open - 1 : -1;
}

int passage_last_name(const Passage *passage, int first) {
    while (passage_has(passage, first, "& *"))
        first++;
    for (;; first += 2) {
        int name = first;
        if (!passage_has_name(passage, name))
            return -1;
        if (passage_has(passage, first + 1, "("))
            first = passage_at(passage, first + 1).partner;
        first = after_subscripts(passage, first);
        if (!passage_has(passage, first + 1, ". ->"))
            return passage_has(passage, first + 1, ") , ;") ? name : -1;
    }
}

int passage_argument(const Passage *passage, int open, int position) {
    for (int at = open + 1; at < passage_at(passage, open).partner;
         at = MAX(at, passage_at(passage, at).partner) + 1)
        if (passage_at(passage, at).position == position)
            return at;
    return -1;
}
