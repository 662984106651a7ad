#include "theme.h"

int main(void) {
    theme_start("dark");
    return 0;
}
