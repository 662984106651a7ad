/* Each class has its own destructor; one has a single static instance. */
#pragma once

struct shape;

struct class {
    int (*area)(struct shape *);
    void (*destroy)(struct shape *);
};

struct shape {
    const struct class *class;
};

struct shape *shape_new(int corners);
int area_of(int corners);
