#include "scoped.h"

int main(void) {
    config_exists("/dev/null");
    config_exists("/dev/null/no");
    return 0;
}
