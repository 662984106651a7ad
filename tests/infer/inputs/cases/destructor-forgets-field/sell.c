#include "ticket.h"

int sell_ticket(const char *holder, const char *seat) {
    struct ticket *t = ticket_new(holder);
    if (!t)
        return -1;
    if (seat)
        ticket_set_seat(t, seat);
    int price = t->price;
    ticket_free(t);
    return price;
}
