struct QueueDefinition;
long xQueueGenericSend(struct QueueDefinition *queue, const void *item, int ticks, int position);
