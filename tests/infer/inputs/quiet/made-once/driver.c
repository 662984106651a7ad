#include "names.h"

int main(void) {
    print_names();
    return 0;
}
