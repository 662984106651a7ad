#include "guests.h"

int main(void) {
    struct guests all = {0};
    guest_invite(&all, "Bo");
    guest_invite(&all, "Bo");
    guests_clear(&all);
    return 0;
}
