#include "book.h"

int main(void) {
    read_book(0);
    read_book(3);
    return 0;
}
