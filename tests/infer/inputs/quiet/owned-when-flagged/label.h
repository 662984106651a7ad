/* A flag beside the pointer says whether it is owned. */
#pragma once

struct label {
    char *text;
    unsigned flags;
};

enum { LABEL_BOLD = 1, LABEL_OWNS = 2, LABEL_ON_HEAP = 4 };

void label_borrow(struct label *l, const char *text);
void label_copy(struct label *l, const char *text);
struct label *label_make(struct label *place);
void label_end(struct label *l);
void show_label(const char *text, int on_heap);
