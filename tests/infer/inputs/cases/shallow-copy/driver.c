#include "rule.h"

int main(void) {
    try_rule("*.o");
    return 0;
}
