/* Released objects wait on a free list, up to a limit. */
#pragma once

struct event {
    struct event *next;
    int code;
};

struct event *event_get(void);
void event_put(struct event *e);
int fire_twice(int code);
