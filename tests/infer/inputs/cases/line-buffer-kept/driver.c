#include "lines.h"

int main(void) {
    count_lines("/dev/null");
    return 0;
}
