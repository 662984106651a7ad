/* What an operation opened is closed by another operation, except on one path. */
#pragma once

struct store_ops {
    void *(*begin)(const char *name);
    long (*size)(void *state);
    void (*end)(void *state);
};
extern const struct store_ops name_store, counter_store;

long probe_size(const char *name);
