#include "path.h"

int main(void) {
    measure_path(3);
    return 0;
}
