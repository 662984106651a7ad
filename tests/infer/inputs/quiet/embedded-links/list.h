/* Objects are reachable only through a link in their middle. */
#pragma once
#include <stddef.h>

struct link {
    struct link *next, *previous;
};

struct task {
    int id;
    char *note;
    struct link link;
};

#define container_of(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))

void link_init(struct link *head);
void link_append(struct link *head, struct link *l);
void link_remove(struct link *l);
int run_tasks(int count);
