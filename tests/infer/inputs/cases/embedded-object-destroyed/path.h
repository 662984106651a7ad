/* A struct on the stack gets the destructor that also frees the struct. */
#pragma once

struct path {
    int *points;
    int count;
};

void path_init(struct path *p, int count);
void path_finish(struct path *p);
void path_destroy(struct path *p);
int measure_path(int count);
