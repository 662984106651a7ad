#include "label.h"
#include <stddef.h>

int main(void) {
    show_label("a", 0);
    show_label("a", 1);
    show_label(NULL, 0);
    show_label(NULL, 1);
    return 0;
}
