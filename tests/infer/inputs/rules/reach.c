/* Faults that lie behind code which a path must be able to get through. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static size_t add_sizes(size_t a, size_t b) {
    if (b > SIZE_MAX - a)
        abort();
    return a + b;
}

void after_a_checked_sum(size_t length) {
    char *block = malloc(add_sizes(16, length));
    free(block);
    free(block); //~ double-free
}

static int is_within(size_t length, size_t most) {
    if (length > most)
        abort();
    return 1;
}

void after_the_largest_limit(size_t length, char *block) {
    is_within(length, SIZE_MAX);
    free(block);
    free(block); //~ double-free
}

void after_an_address_is_filled_in(int socket, char *block) {
    struct sockaddr_storage address;
    socklen_t length = sizeof address;
    memset(&address, 0, sizeof address);
    free(block);
    if (getsockname(socket, (struct sockaddr *)&address, &length) == 0 && address.ss_family == AF_INET)
        free(block); //~ double-free
}

void after_a_message_is_received(int socket, char *block) {
    int word = 0;
    struct iovec part = {&word, sizeof word};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
    free(block);
    if (recvmsg(socket, &message, 0) > 0 && word)
        free(block); //~ double-free
}

/* The record is wiped, so cleaning it up twice releases nothing twice. */
struct key { char *bytes; };

static void *(*const volatile wipe)(void *, int, size_t) = memset;

static void zeroize(void *bytes, size_t size) {
    wipe(bytes, 0, size);
}

static void key_clear(struct key *key) {
    free(key->bytes);
    zeroize(key, sizeof *key);
}

void clears_twice(void) {
    struct key key = {strdup("secret")};
    key_clear(&key);
    key_clear(&key);
}

/* A flag that the first turn clears stays clear on the last. */
int next_word(void);

char *keeps_the_first(void) {
    char *first = NULL;
    int is_first = 1;
    while (next_word()) {
        if (is_first)
            first = strdup("first");
        is_first = 0;
    }
    return first;
}
