/* What the arithmetic of sizes, flags and tags says of a path. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

int next_choice(void);
size_t measure(const char *text);

struct text {
    char *at;
    int capacity;
};

static void text_grow(struct text *text, int wanted) {
    if (wanted <= 0)
        abort();
    int capacity = (wanted + 8) & ~7;
    text->at = realloc(text->capacity ? text->at : NULL, (size_t)capacity);
    text->capacity = capacity;
}

void rounded_capacity_is_not_zero(int wanted) {
    struct text text = {NULL, 0};
    text_grow(&text, wanted);
    if (text.capacity)
        free(text.at);
}

static int pack(const char *words, char **packet) {
    size_t size = measure(words);
    if (!*words)
        return 0;
    *packet = malloc(size);
    if (!*packet)
        return -1;
    return (int)size;
}

void size_of_an_output_is_positive(const char *words) {
    char *packet = NULL;
    if (pack(words, &packet) <= 0)
        return;
    free(packet);
}

void flag_survives_a_loop(void) {
    char *found = NULL;
    int flags = 0;
    while (next_choice()) {
        free(found);
        found = strdup("x");
        flags |= 32;
    }
    if (flags & 32)
        free(found);
}

void tagged_pointer_is_not_null(void **root) {
    void *node = malloc(16);
    if (!node)
        return;
    *root = (void *)((uintptr_t)node | 2);
    if (!*root)
        *root = NULL;
}

#define STOPPED ((char *)1)

static char *next_packet(void) {
    return next_choice() ? STOPPED : malloc(8);
}

char *new_object_is_no_small_code(void) {
    char *packet = next_packet();
    return packet == STOPPED ? NULL : packet;
}

void releases_piece_after_piece(void *start, uintptr_t size) {
    for (uintptr_t at = (uintptr_t)start, end = at + size; at < end; at += 4096)
        free((void *)at);
}

struct rack {
    struct text label, note;
};

void releases_a_field_of_a_record(struct rack *rack) {
    free(&rack->note); //~ invalid-free
}

static int dial(int *line, const struct sockaddr *address) {
    int made = socket(AF_UNIX, SOCK_STREAM, 0);
    if (made < 0)
        return -1;
    int status = connect(made, address, sizeof *address);
    if (status < 0)
        close(made);
    else
        *line = made;
    return status;
}

void system_call_gives_zero_or_minus_one(const struct sockaddr *address) {
    int line;
    if (dial(&line, address) == 0)
        close(line);
}
