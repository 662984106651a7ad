/* Nothing is known of `reserve`, but its caller says what its failure means. */
#include <errno.h>
#include <stdlib.h>

int reserve(int seats);

int book(int seats) {
    char *ticket = malloc(8);
    if (reserve(seats))
        return -ENOMEM;
    free(ticket);
    return 0;
}
