/* Which member owns depends on the tag. */
#pragma once

struct datum {
    enum { NUMBER, OWNED, BORROWED, PAIR } tag;

    union {
        long number;
        char *owned;
        const char *borrowed;

        struct {
            struct datum *head, *tail;
        } pair;
    };
};

struct datum *datum_parse(const char *text);
void datum_free(struct datum *d);
long number_or_zero(const char *text);
