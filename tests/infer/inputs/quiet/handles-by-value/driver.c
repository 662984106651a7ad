#include "term.h"

int main(void) {
    total_length(-1);
    total_length(2);
    total_length(7);
    return 0;
}
