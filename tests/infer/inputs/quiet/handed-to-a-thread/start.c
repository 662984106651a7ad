#include "work.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

int start_work(const char *input) {
    pthread_t thread;
    struct work *w = calloc(1, sizeof *w);
    if (!w)
        return -1;
    w->input = strdup(input);
    if (pthread_create(&thread, NULL, work_and_free, w) != 0) {
        work_and_free(w);
        return -1;
    }
    pthread_join(thread, NULL);
    struct work local = {0};
    if (pthread_create(&thread, NULL, work_in_place, &local) == 0)
        pthread_join(thread, NULL);
    return local.done;
}

void post_work(int fd) {
    struct work *w = calloc(1, sizeof *w);
    if (w && write(fd, &w, sizeof w) != sizeof w)
        free(w);
}

void watch_work(int set, int fd) {
    struct epoll_event e = {.events = EPOLLOUT, .data.ptr = calloc(1, sizeof(struct work))};
    if (epoll_ctl(set, EPOLL_CTL_ADD, fd, &e) < 0)
        free(e.data.ptr);
}
