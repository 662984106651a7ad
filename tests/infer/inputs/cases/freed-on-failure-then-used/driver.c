#include "client.h"

int main(void) {
    client_greet(client_new(2));
    return 0;
}
