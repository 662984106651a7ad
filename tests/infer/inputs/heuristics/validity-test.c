/* `page_is_ready` is this program's test for NULL. */
#include <stdlib.h>

struct page { int is_ready; };

struct page *page_read(int number);
void page_free(struct page *page);

static int page_is_ready(const struct page *page) {
    if (!page)
        return 0;
    return page->is_ready ? 1 : 0;
}

int print_page(int number) {
    struct page *page = page_read(number);
    if (!page_is_ready(page))
        return -1;
    int ready = page->is_ready;
    page_free(page);
    return ready;
}
