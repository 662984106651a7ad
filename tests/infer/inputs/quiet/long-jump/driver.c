#include "guard.h"

int main(void) {
    guarded_parse("4");
    guarded_parse("");
    guarded_parse("x");
    return 0;
}
