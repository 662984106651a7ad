#include "builder.h"
#include <stdlib.h>
#include <string.h>

void page_init(struct page *p) {
    p->body = strdup("");
    p->draft = NULL;
}

void page_publish(struct page *p) {
    free(p->body);
    p->body = p->draft;
    p->draft = NULL;
}

void page_end(struct page *p) {
    free(p->body);
    free(p->draft);
}

void write_page(const char *text) {
    struct page p;
    page_init(&p);
    struct builder *a = builder_new(text), *b = builder_new("spare");
    builder_swap(a, b);
    builder_free(a);
    p.draft = builder_finish(b);
    page_publish(&p);
    page_end(&p);
}
