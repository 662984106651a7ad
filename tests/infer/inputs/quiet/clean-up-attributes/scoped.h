/* Variables release themselves, unless their value was taken. */
#pragma once
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct config {
    char *path;
    FILE *file;
};

void config_free(struct config *c);

static inline void config_cleanup(struct config **c) {
    if (*c)
        config_free(*c);
}

static inline void text_cleanup(void *place) {
    free(*(void **)place);
}

static inline void fd_cleanup(int *fd) {
    if (*fd >= 0)
        close(*fd);
}

#define SCOPED(f) __attribute__((cleanup(f)))
#define TAKE(p)                                                                                    \
    ({                                                                                             \
        __typeof__(p) taken = (p);                                                                 \
        (p) = NULL;                                                                                \
        taken;                                                                                     \
    })

void config_free(struct config *c);
int config_open(const char *path, struct config **out);
bool config_exists(const char *path);
