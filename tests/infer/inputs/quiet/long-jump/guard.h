/* Errors unwind by longjmp, and the handler releases what was held. */
#pragma once
#include <setjmp.h>

struct guard {
    jmp_buf landing;
    struct guard *outer;
};
extern struct guard *active_guard;

void give_up(void);
int checked_digit(char c);
int guarded_parse(const char *text);
