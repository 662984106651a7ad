#include "builder.h"

int main(void) {
    write_page("text");
    return 0;
}
