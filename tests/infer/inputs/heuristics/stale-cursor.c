/* Serving the last customer leaves the tail on what was released. */
#include <stdlib.h>

struct customer { struct customer *next; };
struct queue { struct customer *head, *tail; };

void queue_join(struct queue *queue) {
    struct customer *customer = calloc(1, sizeof *customer);
    if (!customer)
        return;
    if (queue->tail)
        queue->tail->next = customer;
    else
        queue->head = customer;
    queue->tail = customer;
}

void queue_serve(struct queue *queue) {
    struct customer *customer = queue->head;
    if (!customer)
        return;
    queue->head = customer->next;
    free(customer);
}
