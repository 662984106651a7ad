#include "link.h"

int main(void) {
    link_establish(0);
    return 0;
}
