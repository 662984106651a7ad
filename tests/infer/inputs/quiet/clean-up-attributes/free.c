#include "scoped.h"
#include <stdlib.h>

void config_free(struct config *c) {
    if (c->file)
        fclose(c->file);
    free(c->path);
    free(c);
}
