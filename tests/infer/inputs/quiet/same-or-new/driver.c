#include "escape.h"

int main(void) {
    char text[] = "5%";
    print_both(text);
    print_literal();
    return 0;
}
