#include "ticket.h"

int main(void) {
    sell_ticket("Ada", "F12");
    return 0;
}
