#include "portable.h"
#include "queue.h"

static char heap[999];
static unsigned long used;

void *pvPortMalloc(unsigned long size) {
    return used + size > sizeof heap ? 0 : heap + (used += size) - size;
}

void vPortFree(void *block) {
    used = block == heap ? 0 : used;
}

int sent(struct QueueDefinition *queue) {
    char *message = pvPortMalloc(8);
    if (message && xQueueGenericSend(queue, &message, 0, 0) != 1)
        vPortFree(message);
    return 0;
}

int lost_when_the_queue_is_full(struct QueueDefinition *queue) {
    char *message = pvPortMalloc(8);
    if (message && xQueueGenericSend(queue, &message, 0, 0) != 1)
        return -1; //~ leak
    return 0;
}
