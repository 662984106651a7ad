/* `seat_book` puts its seat on the train's list, and only lends it. */
#include <stdlib.h>

struct seat { struct seat *next; int number; };
struct train { struct seat *seats[64]; };

static struct seat *seat_book(struct train *train, int number) {
    struct seat *seat = calloc(1, sizeof *seat);
    if (!seat)
        abort();
    train->seats[number] = seat;
    return seat;
}

static void seat_free(struct train *train, struct seat *seat) {
    train->seats[seat->number] = NULL;
    free(seat);
}

int pay(int number);

int travel(struct train *train, int number) {
    struct seat *seat = seat_book(train, number);
    seat->number = number;
    if (pay(number) < 0) {
        seat_free(train, seat);
        return -1;
    }
    return 0;
}
