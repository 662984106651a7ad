/* Fields are moved out before their struct goes, and swapped between structs. */
#pragma once
#include <stddef.h>

struct builder {
    char *text;
    size_t length;
};

struct page {
    char *body;
    char *draft;
};

struct builder *builder_new(const char *text);
void builder_free(struct builder *b);
char *builder_finish(struct builder *b);
void builder_swap(struct builder *a, struct builder *b);
void page_init(struct page *p);
void page_publish(struct page *p);
void page_end(struct page *p);
void write_page(const char *text);
