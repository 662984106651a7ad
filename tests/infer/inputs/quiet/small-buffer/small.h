/* Storage starts inside the struct or the frame, and moves to the heap when it must. */
#pragma once

struct small {
    int *items;
    int count, capacity;
    int inside[2];
};

void small_init(struct small *s);
void small_push(struct small *s, int item);
void small_end(struct small *s);
int last_square(int n);
int shout(const char *text);
