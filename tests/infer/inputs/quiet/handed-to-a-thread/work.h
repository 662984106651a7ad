/* Ownership passes to a thread, through a pipe, and into the kernel's event set. */
#pragma once

struct work {
    char *input;
    int done;
};

void *work_and_free(void *data);
void *work_in_place(void *data);
int start_work(const char *input);
void post_work(int fd);
void watch_work(int set, int fd);
