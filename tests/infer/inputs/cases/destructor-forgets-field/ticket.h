/* A field was added to the struct, and its destructor was not told. */
#pragma once

struct ticket {
    char *holder;
    char *seat;
    int price;
};

struct ticket *ticket_new(const char *holder);
void ticket_set_seat(struct ticket *t, const char *seat);
void ticket_free(struct ticket *t);
int sell_ticket(const char *holder, const char *seat);
