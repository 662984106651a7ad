#include "label.h"
#include <stddef.h>

void show_label(const char *text, int on_heap) {
    struct label local;
    struct label *l = label_make(on_heap ? NULL : &local);
    if (!l)
        return;
    label_borrow(l, "none");
    if (text)
        label_copy(l, text);
    l->flags |= LABEL_BOLD;
    label_end(l);
}
