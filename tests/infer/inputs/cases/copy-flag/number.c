#include "tag.h"
#include <stdio.h>
#include <stdlib.h>

void tag_from_number(struct tag *t, int number) {
    char *text = malloc(16);
    if (!text)
        return;
    snprintf(text, 16, "n%d", number);
#ifdef FIXED
    tag_set(t, text, TAG_UPPER);
#else
    tag_set(t, text, TAG_COPY | TAG_UPPER);
#endif
}
