#include "sum.h"

int main(void) {
    const char *text = "(1+2)+";
    node_free(parse_sum(&text));
    return 0;
}
