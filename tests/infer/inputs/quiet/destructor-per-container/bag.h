/* One container type serves owned and borrowed elements, by the destructor it was given. */
#pragma once

struct bag {
    void *items[4];
    int count;
    void (*destroy)(void *);
};

struct bag *bag_new(void (*destroy)(void *));
void bag_add(struct bag *b, void *item);
void bag_each(struct bag *b, void (*visit)(void *));
void bag_free(struct bag *b);
void fill_bags(void);
