#include "address.h"

int main(void) {
    port_of(" host:7 ");
    return 0;
}
