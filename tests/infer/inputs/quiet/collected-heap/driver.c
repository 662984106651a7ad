#include "machine.h"

int main(void) {
    interpret(0);
    interpret(3);
    return 0;
}
