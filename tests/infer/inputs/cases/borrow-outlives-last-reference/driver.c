#include "reply.h"

int main(void) {
    first_initial("who");
    return 0;
}
