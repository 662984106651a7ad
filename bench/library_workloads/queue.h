/* A short queue of pointers between threads, which sleep rather than spin. */
#ifndef TENURE_BENCH_QUEUE_H
#define TENURE_BENCH_QUEUE_H

#include <pthread.h>

enum { QUEUE_DEPTH = 16 };

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void *items[QUEUE_DEPTH];
    unsigned head, tail;
} Queue;

#define EMPTY_QUEUE {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER}

static inline void queue_enter(Queue *queue, unsigned blocking_length) {
    pthread_mutex_lock(&queue->lock);
    while (queue->tail - queue->head == blocking_length)
        pthread_cond_wait(&queue->changed, &queue->lock);
}

static inline void queue_leave(Queue *queue) {
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

static inline void queue_put(Queue *queue, void *item) {
    queue_enter(queue, QUEUE_DEPTH);
    queue->items[queue->tail++ % QUEUE_DEPTH] = item;
    queue_leave(queue);
}

static inline void *queue_take(Queue *queue) {
    queue_enter(queue, 0);
    void *item = queue->items[queue->head++ % QUEUE_DEPTH];
    queue_leave(queue);
    return item;
}

#endif
