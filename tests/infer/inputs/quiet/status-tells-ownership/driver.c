#include "fetch.h"

int main(void) {
    print_value("", 0);
    print_value("!", 4);
    print_value("a", 4);
    print_value("a", 0);
    return 0;
}
