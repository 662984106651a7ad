#include "cell.h"

int main(void) {
    cell_free(cell_repeat(cell_text("ab"), cell_text("three")));
    return 0;
}
