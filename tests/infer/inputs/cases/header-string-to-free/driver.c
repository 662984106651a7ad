#include "counted.h"

int main(void) {
    banner_width("sale");
    return 0;
}
