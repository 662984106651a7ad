#include "options.h"

int main(void) {
    char *words[] = {"-o", "a", "-o", "b"};
    run_report(4, words);
    return 0;
}
