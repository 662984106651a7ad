/* `hang` guards against a NULL that nothing is known to give it. */
#include <stdlib.h>

struct hook { char *coat; };

struct hook *nearest_hook(void);

static int hang(struct hook *hook, char *coat) {
    if (!hook)
        return -1;
    hook->coat = coat;
    return 0;
}

int arrive(void) {
    char *coat = malloc(8);
    if (hang(nearest_hook(), coat) < 0)
        return -1;
    return 0;
}
