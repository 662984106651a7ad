#include "text.h"

int main(void) {
    quote_field("two\nlines");
    return 0;
}
