/* Memory and strings. */
#include <stdlib.h>
#include <string.h>

#include "playlist.h"

void *xmalloc(size_t size) {
    void *block = malloc(size);
    if (!block)
        abort();
    return block;
}

char *copy_title(const char *line) {
    size_t length = strcspn(line, "|");
    char *title = xmalloc(length + 1);
    memcpy(title, line, length);
    title[length] = '\0';
    return title;
}
