/* Before `set_up`, the hooks hold an allocator that fails and a release that does nothing. */
#include <stdlib.h>

static void *no_memory(size_t size) { return NULL; }
static void no_release(void *block) {}
static void *heap_take(size_t size) { return malloc(size); }
static void heap_give(void *block) { free(block); }

static struct {
    void *(*take)(size_t);
    void (*give)(void *);
} hooks = {no_memory, no_release};

void set_up(void) {
    hooks.take = heap_take;
    hooks.give = heap_give;
}

int peek(void) {
    char *block = hooks.take(8);
    if (!block)
        return -1;
    block[0] = 1;
    hooks.give(block);
    return block[0];
}
