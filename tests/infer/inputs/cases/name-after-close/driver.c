#include "document.h"

int main(void) {
    close_and_log(document_open("minutes"));
    return 0;
}
