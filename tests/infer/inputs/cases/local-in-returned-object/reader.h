/* A heap object is returned still pointing at a local array. */
#pragma once

struct reader {
    const char *at;
    char own[16];
};

struct reader *reader_over(const char *text);
int reader_next(struct reader *r);
struct reader *reader_for_number(int number);
