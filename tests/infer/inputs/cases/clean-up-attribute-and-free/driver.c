#include "greeting.h"

int main(void) {
    greeting_length("Sam");
    return 0;
}
