#include "tag.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void tag_set(struct tag *t, char *text, unsigned flags) {
    free(t->text);
    t->text = flags & TAG_COPY ? strdup(text) : text;
    if (t->text && (flags & TAG_UPPER))
        t->text[0] = toupper(t->text[0]);
}
