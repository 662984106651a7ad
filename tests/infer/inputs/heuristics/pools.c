/* Many callers release what `take` gives and many leave it, so something else must collect it. */
#include <stdlib.h>

void enrol(char *block);

static char *take(void) {
    char *block = malloc(8);
    enrol(block);
    return block;
}

static char *label_new(void) { return take(); }

#define FIVE(step) step step step step step
#define TWENTY(step) FIVE(step) FIVE(step) FIVE(step) FIVE(step)

void tidy(void) { TWENTY({ char *block = take(); free(block); }) }
void untidy(void) { TWENTY({ char *block = take(); block[0] = 0; }) }

void first(void) { char *label = label_new(); free(label); }
void second(void) { char *label = label_new(); free(label); }
int third(void) { char *label = label_new(); return label[0]; }
