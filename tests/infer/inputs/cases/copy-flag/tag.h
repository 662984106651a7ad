/* With the flag set the callee copies, so the caller still owns the original. */
#pragma once

struct tag {
    char *text;
};

enum { TAG_COPY = 1, TAG_UPPER = 2 };

void tag_set(struct tag *t, char *text, unsigned flags);
void tag_from_number(struct tag *t, int number);
