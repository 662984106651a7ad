/* The buffer is lost from sight as it grows, but the record still needs its clean-up. */
#include <stdlib.h>

struct scroll { char *text; size_t size; };

void ink(char *text);

static void scroll_grow(struct scroll *scroll) {
    scroll->text = realloc(scroll->text, scroll->size += 8);
    if (!scroll->text)
        abort();
}

static void scroll_write(struct scroll *scroll) { ink(scroll->text); }
static void scroll_release(struct scroll *scroll) { free(scroll->text); }

int copy_out(int is_late) {
    struct scroll scroll = {0};
    scroll_grow(&scroll);
    scroll_write(&scroll);
    if (is_late)
        return -1;
    scroll_release(&scroll);
    return 0;
}
