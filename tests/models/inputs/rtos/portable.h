void *pvPortMalloc(unsigned long size);
void vPortFree(void *block);
