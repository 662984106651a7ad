/* Back pointers, cursors and a cache point at what others own. */
#pragma once

struct book;

struct chapter {
    struct chapter *next;
    struct book *book;
    char *title;
    const char *subtitle;
};

struct book {
    struct chapter *first, *last, *bookmark;
};

struct cursor {
    struct chapter *at;
};

struct chapter *book_add(struct book *b, const char *title);
void book_free(struct book *b);
int read_book(int chapters);
