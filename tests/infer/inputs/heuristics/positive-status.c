#include <stdlib.h>

#define RETURN_IF_NEGATIVE(status)                                                                 \
    if ((status) < 0)                                                                              \
    return status

int stamp(const char *ticket);

int punch(char *ticket) {
    int status = stamp(ticket);
    if (status) {
        free(ticket);
        RETURN_IF_NEGATIVE(status);
    }
    return ticket[0];
}
