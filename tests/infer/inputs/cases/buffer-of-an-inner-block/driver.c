#include "name.h"

int main(void) {
    width_of_name("Bartholomew", 1);
    return 0;
}
